//! Reads a file piece by piece, with a bound on each piece, so that memory does not grow with the file.

use std::io::{self, BufRead};

pub struct Scanner<R> {
    source: R,
    /// The bytes read so far.
    pub offset: u64,
}

impl<R: BufRead> Scanner<R> {
    pub fn new(source: R) -> Self {
        Self { source, offset: 0 }
    }

    /// The bytes that are buffered, without taking them.
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        self.source.fill_buf()
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Takes bytes for as long as `wanted`, which sees those so far and the next, says so.
    pub fn take_while(&mut self, limit: usize, wanted: impl Fn(&[u8], u8) -> bool) -> io::Result<Vec<u8>> {
        let mut taken = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| wanted(&taken, byte)) {
            if taken.len() == limit {
                return Err(io::Error::other(format!("a line or comment is longer than {limit} bytes")));
            }
            taken.push(byte);
            self.skip();
        }
        Ok(taken)
    }

    /// Passes over the byte that has been peeked at.
    pub fn skip(&mut self) {
        self.source.consume(1);
        self.offset += 1;
    }
}

pub fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
