//! The numbers of the search. Margins are in score units, and reductions in 1024ths of a ply.
//! Most values come from `plyward tune`, so their last digits mean nothing.

crate::search::tunables! {
    aspiration_margin = 3, 3..=20;
    /// In sixteenths: how much wider the window is after each failure.
    aspiration_growth = 22, 18..=40;
    /// The most plies that a run of fail highs takes off the root.
    fail_high_plies = 3, 0..=8;

    /// These are all in thousandths; `Pacing` explains them.
    time_share_of_clock = 58, 25..=80;
    time_share_of_increment = 840, 400..=1000;
    time_soft_factor = 776, 500..=1200;
    time_hard_factor = 6462, 3000..=10000;
    time_effort_base = 1970, 1600..=2800;
    time_effort_slope = 1583, 900..=1590;
    time_stability_base = 1337, 1000..=1800;
    time_stability_slope = 78, 20..=120;
    time_trend_slope = 16, 0..=40;

    reverse_futility_depth = 10, 4..=14;
    reverse_futility_margin = 34, 14..=100;
    /// In sixteenths, for the depth squared.
    reverse_futility_growth = 20, 0..=60;
    reverse_futility_improving = 37, 0..=80;
    reverse_futility_worsening = 8, 0..=30;
    /// In 64ths of the size of the evaluation's correction.
    reverse_futility_doubt = 33, 0..=80;
    reverse_futility_floor = 13, 0..=50;
    razoring_depth = 4, 1..=8;
    razoring_margin = 152, 60..=360;
    /// The lead that a null move needs, less `null_move_margin_slope` for each ply of depth.
    null_move_margin = 26, 0..=140;
    null_move_margin_slope = 7, 2..=16;
    null_move_reduction = 4936, 2500..=6500;
    null_move_reduction_slope = 334, 150..=450;
    /// A lead of this much over beta reduces the null move by one more ply.
    null_move_lead = 92, 50..=260;
    null_move_most_by_lead = 2266, 1000..=6000;
    null_move_verification_depth = 12, 6..=20;
    probcut_reduction = 4, 3..=6;
    probcut_margin = 110, 50..=240;
    probcut_improving = 25, 0..=70;
    hash_probcut_margin = 208, 100..=500;
    /// A move that was reduced by this many plies gets one back if it raised the evaluation.
    hindsight_extension_plies = 4, 1..=8;
    hindsight_reduction_margin = 77, 10..=300;

    internal_reduction_depth = 4, 2..=8;
    late_move_base = 6, 1..=10;
    /// In sixteenths of the base plus the depth squared.
    late_move_improving = 21, 8..=40;
    late_move_worsening = 10, 4..=24;
    /// Moves to add for each 65,536 of history.
    late_move_history = 10, 0..=30;
    futility_depth = 8, 4..=12;
    futility_base = 50, 10..=170;
    futility_margin = 43, 25..=130;
    /// For each 16,384 of history.
    futility_history = 39, 0..=100;
    /// A deficit this far beyond the margin saves generating the quiet moves.
    futility_slack = 44, 0..=200;
    noisy_futility_base = 42, 0..=200;
    noisy_futility_margin = 51, 25..=200;
    history_pruning_depth = 5, 2..=8;
    history_pruning_margin = 5913, 800..=9000;
    quiet_exchange_margin = 28, 8..=60;
    noisy_exchange_margin = 102, 40..=160;
    /// For each 1,024 of history.
    noisy_exchange_history = 18, 0..=60;
    /// A capture counts as good if it loses no more than this for each 1,024 of history.
    good_capture_history = 14, 0..=50;
    quiescence_moves = 2, 1..=6;
    quiescence_futility_margin = 65, 25..=200;
    /// In 64ths: how far a score above beta is drawn back to it, since little search stands behind it.
    reverse_futility_blend = 27, 0..=60;
    quiescence_blend = 23, 0..=60;
    fail_high_blend = 59, 0..=64;

    singular_depth = 5, 3..=10;
    /// How much shallower than the node its entry may be.
    singular_entry_slack = 3, 1..=5;
    singular_negative_plies = 3, 0..=3;
    /// In sixteenths of a score unit for each ply of depth.
    singular_margin = 13, 4..=32;
    singular_former_pv_margin = 9, 0..=24;
    double_extension_margin = 8, 0..=40;
    triple_extension_margin = 41, 15..=120;
    /// What a PV node adds to those two.
    pv_extension_margin = 127, 20..=400;
    /// Below `singular_depth`, a hash move is extended if it cuts off from this far behind.
    shallow_extension_margin = 29, 0..=400;
    /// The deepest that a check is extended.
    check_extension_depth = 5, 0..=30;

    reduction_depth = 2, 2..=3;
    reduction_base = 961, 200..=1800;
    /// The factor on ln(depth) * ln(rank).
    reduction_growth = 378, 250..=650;
    reduction_noisy = 1232, 0..=2200;
    reduction_pv = 439, 0..=1800;
    reduction_former_pv = 1034, 0..=2200;
    /// Where a former PV node's entry is no better than alpha.
    reduction_faded_pv = 628, 0..=1600;
    reduction_cut_node = 1511, 0..=2600;
    reduction_worsening = 805, 0..=1800;
    reduction_check = 1009, 0..=2000;
    reduction_noisy_hash_move = 818, 0..=1800;
    /// Where the opponent has refuted more than `refutations` of the last moves.
    reduction_refuted = 665, 0..=2000;
    refutations = 2, 0..=6;
    /// For each unit of the evaluation's correction.
    reduction_doubt = 11, 0..=30;
    /// For each 16,384 of history.
    reduction_history = 875, 600..=3600;
    reduction_noisy_history = 1906, 0..=4000;
    /// The most that a reduction may add.
    negative_reduction_plies = 1, 0..=1;
    deeper_research_margin = 27, 10..=80;
    deeper_research_slope = 2, 0..=6;
    shallower_research_margin = 5, 0..=15;
    /// Once a move has raised alpha, the others lose a ply up to this depth.
    raised_alpha_depth = 11, 0..=18;

    /// Added to the history of a quiet check from a square that is not attacked.
    check_bonus = 14286, 0..=24000;
    /// For leaving a square that a cheaper piece attacks, and against entering one.
    escape_bonus = 7807, 0..=24000;
    exposure_penalty = 8837, 0..=24000;
    /// In 64ths: the weights of the continuations four and six plies back.
    continuation_four = 29, 0..=80;
    continuation_six = 24, 0..=80;
    /// In 64ths of the bonus: what those two learn.
    distant_continuation_bonus = 47, 0..=80;
    history_bonus_slope = 416, 80..=600;
    history_bonus_limit = 1716, 800..=4000;
    /// A cutoff by this much counts as if it were a ply deeper.
    history_surplus = 11, 5..=200;
    /// These five are in 64ths of the bonus for a cutoff.
    history_penalty = 64, 24..=140;
    unanswered_move_bonus = 67, 0..=100;
    hash_cutoff_bonus = 52, 0..=100;
    early_move_penalty = 38, 0..=100;
    research_bonus = 44, 0..=100;
    /// What a move usually costs by the evaluation, since it gives up the turn.
    tempo = 18, 0..=50;
    /// History for each unit that a quiet move costs less than that.
    gain_bonus = 21, 0..=60;
    gain_limit = 41, 10..=100;

    /// In sixteenths, for each unit of error and ply of depth.
    correction_rate = 51, 16..=100;
    /// The most that each table corrects.
    correction_pawns = 28, 0..=80;
    correction_pieces = 41, 0..=80;
    correction_minors = 25, 0..=80;
    correction_material = 24, 0..=80;
    correction_moves = 36, 0..=80;
    correction_own_moves = 10, 0..=80;
}
