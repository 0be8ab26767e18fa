//! Reads a file piece by piece, with a bound on each piece, so that memory does not grow with the file.

use std::io::{self, Read};

use super::text_file;

const BLOCK_BYTES: u64 = 1 << 14;
/// More than any sign that a caller looks ahead for.
const LOOK_AHEAD: usize = 16;

pub struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    /// The place in the buffer of the next byte.
    next: usize,
    /// The bytes taken so far.
    pub offset: u64,
}

impl<R: Read> Scanner<R> {
    pub fn new(source: R) -> io::Result<Self> {
        let mut scanner = Self { source, buffer: Vec::new(), next: 0, offset: 0 };
        text_file::check_encoding(scanner.ahead()?)?;
        Ok(scanner)
    }

    /// Some of the bytes to come, without taking them. They are few only at the end of the file.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.buffer.len() - self.next < LOOK_AHEAD {
            self.read_block()?;
        }
        Ok(&self.buffer[self.next..])
    }

    /// Returns whether there was more to read.
    #[cold]
    fn read_block(&mut self) -> io::Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.next));
        Ok(self.source.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.buffer)? > 0)
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Takes bytes for as long as `wanted`, which sees those so far and the next, says so.
    pub fn take_while(&mut self, limit: usize, wanted: impl Fn(&[u8], u8) -> bool) -> io::Result<Vec<u8>> {
        let mut length = 0;
        while (self.next + length < self.buffer.len() || self.read_block()?)
            && wanted(&self.buffer[self.next..][..length], self.buffer[self.next + length])
        {
            if length == limit {
                return Err(io::Error::other(format!("a line or comment is longer than {limit} bytes")));
            }
            length += 1;
        }
        let taken = self.buffer[self.next..][..length].to_vec();
        self.skip(length);
        Ok(taken)
    }

    /// Passes over bytes that have been seen ahead.
    pub fn skip(&mut self, bytes: usize) {
        self.next += bytes;
        self.offset += bytes as u64;
    }
}

pub fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
