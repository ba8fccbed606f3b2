//! The numbers of the selective search. Margins are in score units, of which a network gives about
//! 100 for each unit of log-odds. Reductions are in 1024ths of a ply.

crate::search::tunables! {
    reverse_futility_depth = 7, 2..=12;
    reverse_futility_base = 25, 0..=80;
    reverse_futility_margin = 30, 8..=100;
    probcut_depth = 4, 3..=10;
    probcut_margin = 26, 0..=100;
    probcut_reduction = 3, 2..=6;

    futility_depth = 4, 0..=10;
    futility_base = 40, 0..=150;
    futility_margin = 36, 8..=120;
    internal_reduction_depth = 4, 2..=12;

    reduction_base = 1150, 0..=2500;
    /// The factor on log2(depth) * log2(rank).
    reduction_growth = 340, 100..=600;
    reduction_principal = 650, 0..=2000;
    reduction_worsening = 450, 0..=1500;
    /// For each score unit by which the evaluation is below alpha.
    reduction_deficit = 21, 0..=50;
    /// This much history takes one ply off a reduction.
    reduction_history = 16000, 4000..=60000;

    /// The latest killer gets it twice. Putting killers before all history costs more nodes.
    killer_bonus = 2000, 0..=8000;
    history_bonus_slope = 150, 20..=600;
    /// In 1024ths of an evaluation, for each ply since the last move that cannot be undone.
    standstill_fade = 6, 0..=12;
}
