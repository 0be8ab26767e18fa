//! Every tunable number of the search, one to a line: name = default, range, step.
//!
//! They are constants, unless the `tunable` feature makes each a UCI option. Margins are in the evaluation's
//! units, LMR's reductions in 1024ths of a ply.

#[cfg(feature = "tunable")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A parameter as a tuning run sees it.
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    /// A change large enough to make a difference.
    pub step: i32,
    #[cfg(feature = "tunable")]
    value: &'static AtomicI32,
}

#[cfg(feature = "tunable")]
impl Tunable {
    pub fn set(&self, value: i32) {
        self.value.store(value, Relaxed);
    }
}

macro_rules! tunables {
    ($($name:ident = $default:literal, $min:literal..=$max:literal, $step:literal;)+) => {
        $(
            #[inline(always)]
            pub fn $name() -> i32 {
                const { assert!($min <= $default && $default <= $max) };
                #[cfg(feature = "tunable")]
                return values::$name.load(Relaxed);
                #[cfg(not(feature = "tunable"))]
                $default
            }
        )+

        #[cfg(feature = "tunable")]
        #[allow(non_upper_case_globals)]
        mod values {
            $(pub static $name: super::AtomicI32 = super::AtomicI32::new($default);)+
        }

        pub static TUNABLES: &[Tunable] = &[$(
            Tunable {
                name: stringify!($name),
                default: $default,
                range: $min..=$max,
                step: $step,
                #[cfg(feature = "tunable")]
                value: &values::$name,
            },
        )+];
    };
}

tunables! {
    aspiration_depth = 4, 2..=8, 1;
    aspiration_window = 6, 2..=40, 1;
    aspiration_growth_percent = 40, 20..=120, 8;
    later_line_lag = 3, 0..=6, 1;
    later_line_depth_per_lag = 4, 2..=12, 1;

    tt_unexpected_cutoff_depth = 5, 0..=10, 1;
    inherited_pv_depth = 4, 1..=100, 1;

    reverse_futility_depth = 11, 4..=14, 1;
    reverse_futility_margin = 40, 15..=160, 5;
    reverse_futility_base = -15, -80..=80, 10;
    reverse_futility_if_threatened = 60, 0..=200, 15;
    reverse_futility_improving = 43, 0..=160, 6;
    reverse_futility_if_was_pv = 41, 0..=400, 12;
    reverse_futility_per_64_correction = 28, -64..=128, 10;
    reverse_futility_worsening = 13, -40..=60, 5;
    razoring_depth = 4, 0..=8, 1;
    razoring_margin = 199, 60..=600, 18;
    razoring_base = -46, -200..=300, 25;
    null_move_depth = 3, 2..=6, 1;
    null_move_margin = 88, 0..=300, 12;
    null_move_margin_per_depth = 11, 0..=40, 2;
    null_move_margin_if_was_pv = 42, -100..=200, 16;
    null_move_reduction = 5100, 2048..=6144, 256;
    null_move_reduction_per_depth = 340, 150..=600, 25;
    null_move_lead_per_ply = 104, 40..=400, 12;
    null_move_verification_depth = 14, 8..=24, 2;
    probcut_depth = 5, 4..=10, 1;
    probcut_margin = 116, 60..=400, 12;
    probcut_improving = 30, 0..=120, 6;
    probcut_reduction = 4, 3..=6, 1;
    tt_probcut_margin = 221, 40..=1000, 35;
    iir_depth = 4, 2..=10, 1;
    alpha_reduction_depth = 12, 0..=20, 1;
    improving_margin = 43, -50..=300, 20;

    late_move_base = 3, 1..=8, 1;
    pruning_reduction_if_not_improving = 344, -800..=1400, 170;
    futility_depth = 10, 3..=14, 1;
    futility_margin = 50, 10..=300, 10;
    futility_margin_per_depth = 43, 15..=200, 6;
    futility_history = 4, -10..=30, 2;
    noisy_futility_depth = 6, 0..=10, 1;
    noisy_futility_margin = 86, 30..=400, 14;
    bad_noisy_futility_margin = 70, 10..=200, 10;
    material_worth_percent = 140, 60..=220, 10;
    history_pruning_depth = 5, 1..=8, 1;
    history_pruning_per_depth = 4600, 800..=8000, 300;
    quiet_see_margin = 15, 5..=60, 3;
    quiet_see_margin_per_depth = 7, 0..=80, 8;
    noisy_see_margin = 80, 40..=200, 8;
    noisy_see_history = 20, -40..=80, 8;
    quiescence_futility_margin = 85, 30..=400, 12;
    quiescence_see_margin = 20, 0..=120, 10;
    quiescence_moves = 2, 1..=8, 1;

    singular_depth = 6, 4..=10, 1;
    singular_margin_per_16_depth = 9, 3..=48, 1;
    singular_margin_if_was_pv = 7, 0..=32, 2;
    double_extension_margin = 5, 1..=80, 3;
    double_extension_on_pv = 70, 0..=300, 10;
    triple_extension_margin = 32, 10..=200, 8;
    double_extensions_per_line = 8, 2..=16, 1;
    low_depth_extension_margin = 28, -30..=100, 6;

    reduction_base = 1050, 0..=1600, 70;
    reduction_growth = 465, 250..=700, 20;
    reduction_less_per_move = 33, -60..=120, 16;
    reduction_less_if_noisy = 1110, 0..=2500, 120;
    reduction_less_on_pv = 600, 0..=2048, 120;
    reduction_less_if_was_pv = 800, 0..=2048, 120;
    reduction_less_for_check = 893, 0..=2048, 120;
    reduction_less_in_check = 257, -900..=1500, 200;
    reduction_at_cut_node = 1600, 0..=3072, 150;
    reduction_at_cut_node_without_tt_move = 454, -600..=2048, 200;
    reduction_if_not_improving = 703, 0..=2048, 120;
    reduction_if_tt_move_noisy = 847, 0..=2048, 120;
    reduction_less_if_entry_deep = 550, 0..=2048, 120;
    reduction_if_entry_failed_low = 566, 0..=2048, 120;
    reduction_after_many_cutoffs = 898, 0..=2048, 120;
    many_cutoffs = 2, 1..=8, 1;
    reduction_less_per_correction = 14, 0..=40, 2;
    reduction_per_eval_deficit = 3, -10..=16, 2;
    reduction_quiet_history = 98, 40..=300, 12;
    reduction_noisy_history = 136, 40..=300, 12;
    first_move_reduction_threshold = 3262, 1500..=8000, 350;
    deeper_margin = 32, 5..=120, 4;
    shallower_margin = 6, 0..=30, 1;
    hindsight_reduction = 3, 1..=6, 1;
    hindsight_swing = 58, 0..=300, 10;

    history_bonus_per_depth = 380, 80..=500, 20;
    history_bonus_limit = 2800, 800..=4000, 150;
    history_bonus_if_tt_move = 128, -300..=900, 90;
    history_bonus_if_unexpected = 216, -300..=900, 90;
    history_malus_per_depth = 240, 80..=600, 20;
    history_malus_limit = 1450, 800..=4000, 150;
    butterfly_bonus_percent = 116, 20..=250, 16;
    previous_move_bonus_percent = 110, 0..=150, 10;
    late_previous_move_count = 8, 2..=20, 1;
    unexpected_fail_low_margin = 54, 0..=250, 8;
    previous_capture_bonus = 406, 0..=2000, 100;
    tt_cutoff_bonus_percent = 62, 0..=150, 10;
    malus_decay_percent = 93, 70..=100, 2;
    research_bonus_percent = 56, 0..=150, 12;
    swing_history_weight = 10, 0..=36, 2;
    usual_swing = 25, 0..=100, 6;
    swing_limit = 91, 25..=300, 10;
    pawn_history_eighths = 4, 0..=16, 1;
    butterfly_history_16ths = 10, 4..=40, 3;
    older_history_16ths = 10, -4..=32, 2;
    threat_order_weight = 20, 0..=60, 4;
    good_noisy_margin = 22, 0..=120, 10;
    good_noisy_history_per_centipawn = 63, 20..=200, 8;
    check_order_bonus = 12184, 0..=32000, 1500;
    victim_order_weight = 18, 4..=32, 2;

    pawn_correction_weight = 50, 0..=200, 6;
    piece_correction_weight = 43, 0..=200, 6;
    move_correction_weight = 46, 0..=200, 6;
    older_move_correction_weight = 28, -30..=200, 8;
    correction_rate = 54, 10..=160, 8;
    fifty_move_damping_plies = 220, 150..=400, 15;

    mate_solver_share = 7, 1..=20, 1;
    mate_reply_cost = 2, 1..=8, 1;
    mate_quiet_cost = 4, 0..=60, 2;

    time_horizon_moves = 24, 12..=40, 2;
    time_late_horizon_moves = 16, 8..=40, 2;
    time_soft_percent = 72, 40..=120, 5;
    time_hard_percent = 450, 200..=800, 40;
    time_node_share_base = 215, 170..=280, 8;
    time_node_share_slope = 150, 80..=165, 8;
    time_unsettled_percent = 135, 100..=200, 8;
    time_settled_percent = 82, 50..=100, 4;
    time_unstable_value_percent = 114, 100..=160, 4;
    time_stable_value_percent = 90, 60..=100, 3;
    time_permille_per_score_drop = 14, 0..=40, 2;
}
