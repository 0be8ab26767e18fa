//! The kinds of section that Stockfish's `.nnue` files are made of. They are read as a stream, because a file is
//! nearly as large as its network.

use std::io::{self, BufRead, ErrorKind, Read, Take};

const COMPRESSED: [u8; 17] = *b"COMPRESSED_LEB128";

/// Any departure from the format is an error of the kind `InvalidData` or `UnexpectedEof`.
pub struct Sections<R>(pub R);

impl<R: BufRead> Sections<R> {
    fn bytes<const COUNT: usize>(&mut self) -> io::Result<[u8; COUNT]> {
        let mut bytes = [0; COUNT];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    pub fn word(&mut self) -> io::Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// Reads the hash by which the file names the shape of its next part.
    pub fn expect(&mut self, hash: u32) -> io::Result<()> {
        ensure(self.word()? == hash)
    }

    pub fn skip_description(&mut self) -> io::Result<()> {
        let length = self.word()?;
        io::copy(&mut self.0.by_ref().take(length.into()), &mut io::sink()).map(drop)
    }

    pub fn biases<const COUNT: usize>(&mut self) -> io::Result<[i32; COUNT]> {
        let mut biases = [[0; 4]; COUNT];
        self.0.read_exact(biases.as_flattened_mut())?;
        Ok(biases.map(i32::from_le_bytes))
    }

    pub fn weights(&mut self, count: usize) -> io::Result<Vec<i8>> {
        let mut weights = vec![0; count];
        self.0.read_exact(bytemuck::cast_slice_mut(&mut weights)).map(|()| weights)
    }

    /// Reads a compressed section of exactly `rows` rows of `length` numbers, and passes each on with its index.
    pub fn compressed_rows(
        &mut self,
        rows: usize,
        length: usize,
        mut accept: impl FnMut(usize, &[i32]) -> io::Result<()>,
    ) -> io::Result<()> {
        ensure(self.bytes()? == COMPRESSED)?;
        let bytes = self.word()?;
        let (mut section, mut row) = (self.0.by_ref().take(bytes.into()), vec![0; length]);
        for index in 0..rows {
            read_leb128(&mut section, &mut row)?;
            accept(index, &row)?;
        }
        ensure(section.limit() == 0)
    }

    pub fn expect_end(&mut self) -> io::Result<()> {
        ensure(self.0.fill_buf()?.is_empty())
    }
}

pub fn ensure(is_well_formed: bool) -> io::Result<()> {
    if is_well_formed { Ok(()) } else { Err(ErrorKind::InvalidData.into()) }
}

/// Signed LEB128 has seven bits to a byte, the low ones first. A number's length costs no branch here, since
/// it cannot be predicted.
fn read_leb128(section: &mut Take<impl BufRead>, numbers: &mut [i32]) -> io::Result<()> {
    let (mut count, mut bits, mut shift, mut all_shifts) = (0, 0_i32, 0_u32, 0);
    while count < numbers.len() {
        let (buffer, mut used) = (section.fill_buf()?, 0);
        ensure(!buffer.is_empty())?;
        while let (Some(&byte), Some(number)) = (buffer.get(used), numbers.get_mut(count)) {
            *number = bits | (i32::from((byte << 1) as i8) >> 1).wrapping_shl(shift);
            // All ones if the number goes on, and otherwise zero.
            let goes_on = i32::from(byte as i8) >> 7;
            bits = (bits | i32::from(byte & 127).wrapping_shl(shift)) & goes_on;
            shift = shift.wrapping_add(7) & goes_on as u32;
            (used, count, all_shifts) = (used + 1, count + (1 + goes_on) as usize, all_shifts | shift);
        }
        section.consume(used);
    }
    ensure(all_shifts < i32::BITS)
}
