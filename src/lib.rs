//! Rookery, a UCI chess analysis engine.
