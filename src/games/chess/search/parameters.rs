//! The numbers of the search. Margins are in score units, and reductions in 1024ths of a ply.

crate::search::tunables! {
    reverse_futility_depth = 9, 4..=14;
    reverse_futility_margin = 34, 14..=100;
    reverse_futility_floor = 14, 0..=50;
    razoring_margin = 155, 60..=360;
    null_move_reduction = 4, 2..=6;
    /// A lead of this much over beta reduces the null move by one more ply.
    null_move_lead = 105, 50..=260;
    probcut_margin = 120, 50..=240;

    winning_lead = 380, 200..=1000;
    unexplored_depth = 4, 2..=8;
    late_move_base = 5, 1..=10;
    /// In sixteenths of the base plus the depth squared.
    late_move_improving = 23, 8..=40;
    late_move_worsening = 11, 4..=24;
    futility_base = 78, 10..=170;
    futility_margin = 62, 25..=130;
    history_pruning_margin = 4300, 800..=9000;
    quiet_exchange_margin = 26, 8..=60;
    noisy_exchange_margin = 95, 40..=160;
    quiescence_moves = 2, 1..=6;
    quiescence_futility_margin = 78, 25..=200;

    singular_depth = 4, 3..=10;
    /// In sixteenths of a score unit for each ply of depth.
    singular_margin = 12, 4..=32;
    double_extension_margin = 15, 3..=40;
    triple_extension_margin = 45, 15..=120;

    reduction_base = 1050, 200..=1800;
    /// The factor on ln(depth) * ln(rank).
    reduction_growth = 450, 250..=650;
    reduction_noisy = 1100, 0..=2200;
    reduction_principal = 680, 0..=2200;
    reduction_cut_node = 1400, 0..=2600;
    reduction_worsening = 880, 0..=1800;
    reduction_check = 850, 0..=2000;
    reduction_noisy_hash_move = 720, 0..=1800;
    /// Where the opponent has refuted several of the last moves.
    reduction_refuted = 1050, 0..=2000;
    /// This much history takes one ply off a reduction.
    reduction_history = 9300, 4000..=20000;
    deeper_research_margin = 30, 10..=80;
    shallower_research_margin = 4, 0..=15;

    /// Added to the history of a quiet check from a square that is not attacked.
    check_bonus = 10000, 0..=24000;
    history_bonus_slope = 330, 80..=600;
    history_bonus_limit = 2200, 800..=4000;
    /// These three are in 64ths of the bonus for a cutoff.
    history_penalty = 84, 24..=140;
    unanswered_move_bonus = 38, 0..=100;
    hash_cutoff_bonus = 40, 0..=100;
    /// What a move usually costs by the evaluation, since it gives up the turn.
    tempo = 25, 0..=50;
    /// History for each unit that a quiet move costs less than that.
    gain_bonus = 24, 0..=60;
    correction_weight = 35, 10..=80;
}
