//! How a graphics card picks a texture's mip level.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sampling {
    /// Between the two nearest levels, as we paint.
    #[default]
    Blended,
    /// The nearest level, in a picture with this many times the pixels each way.
    Nearest { zoom: f32 },
    /// Always the largest.
    NoMips,
}

impl Sampling {
    /// From 0 to `last`, where one pixel spans so many texels of the largest level.
    pub fn mip(self, texels: f32, last: usize) -> f32 {
        let level = |texels: f32| texels.max(1.0).log2().min(last as f32);
        match self {
            Self::Blended => level(texels),
            Self::Nearest { zoom } => level(texels / zoom).round(),
            Self::NoMips => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_picture_takes_the_next_level_sooner() {
        let nearest = |zoom| Sampling::Nearest { zoom };
        let each = [Sampling::NoMips, nearest(1.0), nearest(0.8)];
        assert_eq!(each.map(|sampling| sampling.mip(1.3, 5)), [0.0, 0.0, 1.0]);
        assert_eq!([4.0, 4096.0].map(|texels| Sampling::Blended.mip(texels, 5)), [2.0, 5.0]);
    }
}
