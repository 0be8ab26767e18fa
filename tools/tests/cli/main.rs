//! The real binary, driven as its users drive it, against mock engines.

#![cfg(test)]

mod calibrate;
mod datagen;
mod distil;
mod lab;
mod matches;
mod scaling;
#[cfg(unix)]
mod signals;
mod spsa;
mod style;
mod suite;
mod tune;
mod wdl;
