//! The numbers of the search. Margins are in score units, and reductions in 1024ths of a ply.

crate::search::tunables! {
    reverse_futility_depth = 9, 4..=14;
    reverse_futility_margin = 42, 18..=100;
    razoring_margin = 160, 60..=360;
    null_move_reduction = 4, 2..=6;
    /// A lead of this much over beta reduces the null move by one more ply.
    null_move_lead = 105, 50..=260;
    probcut_margin = 120, 50..=240;

    winning_lead = 380, 200..=1000;
    late_move_base = 3, 1..=8;
    futility_base = 65, 10..=170;
    futility_margin = 58, 25..=130;
    history_pruning_margin = 2600, 800..=6000;
    quiet_exchange_margin = 22, 8..=60;
    noisy_exchange_margin = 92, 40..=160;
    quiescence_futility_margin = 85, 25..=200;

    singular_depth = 6, 4..=10;
    /// In sixteenths of a score unit for each ply of depth.
    singular_margin = 10, 4..=32;
    double_extension_margin = 11, 3..=40;

    reduction_base = 850, 200..=1600;
    /// The factor on ln(depth) * ln(rank).
    reduction_growth = 400, 250..=650;
    reduction_noisy = 1100, 0..=2200;
    reduction_principal = 1000, 0..=2200;
    reduction_cut_node = 1500, 0..=2600;
    reduction_worsening = 750, 0..=1800;
    reduction_check = 950, 0..=2000;
    reduction_noisy_hash_move = 700, 0..=1800;
    /// This much history takes one ply off a reduction.
    reduction_history = 9000, 4000..=20000;
    deeper_research_margin = 30, 10..=80;

    /// Added to the history of a quiet check from a square that is not attacked.
    check_bonus = 9000, 0..=24000;
    history_bonus_slope = 210, 80..=450;
    history_bonus_limit = 1900, 800..=3600;
    correction_weight = 34, 10..=80;
}
