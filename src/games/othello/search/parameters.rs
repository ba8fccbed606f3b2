//! The numbers of the search. Margins are in score units unless they say otherwise.
//! Those of the midgame come from `plyward tune`.

crate::search::tunables! {
    /// Deepening gives way to reading to the end when it has come this near.
    solving_gap = 7, 4..=24;
    /// Each step of confidence is worth its time only with enough empty squares.
    first_confidence_empties = 14, 10..=30;
    confidence_empties_step = 4, 0..=10;
    /// With at most this many empty squares, the solver takes over from the evaluation.
    solver_empties = 10, 6..=14;
    solver_ordering_empties = 7, 5..=9;
    /// Stable discs are counted if the lead to beat exceeds twice the empty squares plus this.
    stability_offset = 4, -20..=30;

    /// In hundredths of a standard deviation.
    midgame_risk = 81, 50..=300;
    /// The depth of ProbCut's search, in percent of the depth that it stands in for.
    midgame_probe_share = 45, 20..=70;
    endgame_probe_share = 40, 10..=70;
    /// In hundredths of the static score's standard deviation.
    static_cut_extra = 110, 0..=300;
    probe_gate = 102, 0..=300;

    ordering_search_empties = 17, 10..=30;
    ordering_search_step = 3, 1..=6;
    ordering_search_depth = 12, 4..=16;
    /// How far below alpha moves are still told apart.
    ordering_floor = 2000, 200..=4000;
    endgame_reply_cost = 260, 0..=800;
    midgame_reply_cost = 25, 0..=400;

    /// The weights of the ordering that needs no evaluation.
    reply_weight = 32, 8..=64;
    corner_reply_weight = 32, 0..=96;
    parity_weight = 16, 0..=64;
    corner_weight = 12, 0..=96;

    shared_empties = 13, 11..=22;
    shared_depth = 7, 4..=14;
}
