//! The scalar back end, which runs anywhere and is the reference for the others.

use super::Simd;

#[derive(Clone, Copy)]
pub struct Portable;

type Vector = [i16; 32];

#[inline(always)]
fn lanewise<T: Copy, const LANES: usize>(
    mut a: [T; LANES],
    b: [T; LANES],
    operation: impl Fn(T, T) -> T,
) -> [T; LANES] {
    for lane in 0..LANES {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

impl Simd for Portable {
    type Vector = Vector;

    const REGISTERS: usize = 4;

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_add)
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_sub)
    }

    #[inline(always)]
    fn high_bytes_i16(self, a: Vector) -> Vector {
        lanewise(a, a, |a, _| a >> 8)
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::min)
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::max)
    }

    #[inline(always)]
    fn mul_low_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, i16::wrapping_mul)
    }

    #[inline(always)]
    fn mul_high_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise(a, b, |a, b| ((i32::from(a) * i32::from(b)) >> 16) as i16)
    }

    #[inline(always)]
    fn pack_u8(self, a: Vector, b: Vector) -> Vector {
        let mut bytes = [[[0_u8; 8]; 2]; 4];
        for lane in 0..32 {
            bytes[lane / 8][0][lane % 8] = a[lane].clamp(0, 255) as u8;
            bytes[lane / 8][1][lane % 8] = b[lane].clamp(0, 255) as u8;
        }
        bytemuck::cast(bytes)
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        bytemuck::cast(lanewise::<i32, 16>(bytemuck::cast(a), bytemuck::cast(b), i32::wrapping_add))
    }

    #[inline(always)]
    fn dot_i16(self, sums: Vector, a: Vector, b: Vector) -> Vector {
        let mut products = [0_i32; 16];
        for (lane, pair) in products.iter_mut().enumerate() {
            let product = |index: usize| i32::from(a[index]) * i32::from(b[index]);
            *pair = product(2 * lane).wrapping_add(product(2 * lane + 1));
        }
        self.add_i32(sums, bytemuck::cast(products))
    }

    #[inline(always)]
    fn dot_u8_i8(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        // The even and the odd bytes as 16-bit lanes, a form that compilers vectorise.
        let even = lanewise(inputs, weights, |input, weight| (input & 255).wrapping_mul(weight << 8 >> 8));
        let odd = lanewise(inputs, weights, |input, weight| (input >> 8).wrapping_mul(weight >> 8));
        self.dot_i16(sums, lanewise(even, odd, i16::wrapping_add), [1; _])
    }

    #[inline(always)]
    fn positive_i32(self, a: Vector) -> u16 {
        let lanes: [i32; 16] = bytemuck::cast(a);
        (0..16).fold(0, |bits, lane| bits | u16::from(lanes[lane] > 0) << lane)
    }
}
