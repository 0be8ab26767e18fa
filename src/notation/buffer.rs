//! A sliding window over a stream, so that parsers work on slices and memory does not grow with the file.

use std::io::{self, Read};

pub struct Buffer<R> {
    source: R,
    bytes: Vec<u8>,
    /// The index of the first byte that has not been consumed.
    start: usize,
    consumed: u64,
    is_exhausted: bool,
    /// A read error, held back until the bytes before it have been consumed.
    error: Option<io::Error>,
}

impl<R: Read> Buffer<R> {
    pub fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), start: 0, consumed: 0, is_exhausted: false, error: None }
    }

    /// The next `length` bytes, or fewer at the end of the stream.
    pub fn peek(&mut self, length: usize) -> io::Result<&[u8]> {
        if self.bytes.len() - self.start < length && !self.is_exhausted {
            self.bytes.drain(..std::mem::take(&mut self.start));
            // Reading a whole window more keeps the copying linear.
            let read = self.source.by_ref().take(length as u64).read_to_end(&mut self.bytes);
            self.is_exhausted = read.as_ref().ok() != Some(&length);
            self.error = read.err();
        }
        let rest = &self.bytes[self.start..];
        self.error.take_if(|_| rest.is_empty()).map_or(Ok(&rest[..rest.len().min(length)]), Err)
    }

    /// Passes over bytes that [`Self::peek`] has returned.
    pub fn consume(&mut self, length: usize) {
        self.start += length;
        self.consumed += length as u64;
    }

    /// The number of bytes that have been passed over since the start of the stream.
    pub fn consumed(&self) -> u64 {
        self.consumed
    }

    pub fn source_mut(&mut self) -> &mut R {
        &mut self.source
    }

    /// The next line without its end, which is LF, CRLF or CR. A line is cut off after `limit` bytes.
    pub fn read_line(&mut self, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let mut line: Option<Vec<u8>> = None;
        loop {
            let ahead = self.peek(limit)?;
            if ahead.is_empty() {
                return Ok(line);
            }
            let (length, is_whole) = (line_length(ahead), ahead.iter().copied().any(is_line_end));
            line.get_or_insert_with(|| ahead[..length].to_vec());
            self.consume(length);
            if is_whole {
                let is_crlf = self.peek(2)? == b"\r\n";
                self.consume(1 + usize::from(is_crlf));
                return Ok(line);
            }
        }
    }
}

pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The number of bytes before the first line end.
pub fn line_length(text: &[u8]) -> usize {
    text.iter().position(|&byte| is_line_end(byte)).unwrap_or(text.len())
}
