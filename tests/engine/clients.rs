//! Real clients.

use std::process::Command;

use assert_cmd::prelude::*;

#[test]
#[ignore = "needs PyPI's chess and ROOKERY_TEST_DATA"]
fn python_chess_plays_ponders_and_analyses() {
    let script = crate::in_repository("tests/clients/python_chess.py");
    let mut python = Command::new("python3");
    python.arg(script).arg(env!("CARGO_BIN_EXE_rookery")).arg(crate::test_data("syzygy")).assert().success();
}
