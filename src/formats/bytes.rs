//! The one checked reader that every binary format goes through, and its writing twin.

use super::{FormatError, Result, Transform, Version, limits, text};
use glam::{Quat, Vec2, Vec3};

#[derive(Clone)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Named in errors.
    section: &'static str,
    /// The list that is being read, and the place in it.
    record: Option<(&'static str, usize)>,
    /// Of every list so far.
    records_read: usize,
    /// What held a number that was NaN, infinite or absurd.
    repaired: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], section: &'static str) -> Self {
        Self { bytes, at: 0, section, record: None, records_read: 0, repaired: Vec::new() }
    }

    pub fn enter(&mut self, section: &'static str) {
        self.section = section;
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> FormatError {
        FormatError(format!("{} at {:#x}: {cause}", self.section, self.at))
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    pub fn seek(&mut self, offset: usize) -> Result<()> {
        if offset > self.bytes.len() {
            return Err(self.error(format!("offset {offset:#x} is past the end")));
        }
        self.at = offset;
        Ok(())
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let rest = self.rest();
        let Some(taken) = rest.get(..length) else {
            return Err(
                self.error(format!("cut short: {length} bytes needed, {} remain", rest.len()))
            );
        };
        self.at += length;
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.take(N)?);
        Ok(array)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn index(&mut self) -> Result<usize> {
        self.u32().map(|value| value as usize)
    }

    /// Always finite, so that nothing downstream has to ask.
    pub fn f32(&mut self) -> Result<f32> {
        let value = f32::from_le_bytes(self.array()?);
        if value.abs() <= limits::COORDINATE {
            return Ok(value);
        }
        let holder = match self.record {
            Some(("vertices", index)) => format!("vertex {index}"),
            Some((list, index)) => format!("{} {index}", list.trim_end_matches('s')),
            None => self.section.into(),
        };
        if self.repaired.last() != Some(&holder) && self.repaired.len() < limits::WARNINGS {
            self.repaired.push(holder);
        }
        Ok(0.0)
    }

    /// One warning for the numbers that were read as 0 since this was last asked.
    pub fn take_repairs(&mut self) -> Option<String> {
        let repaired = std::mem::take(&mut self.repaired);
        let (named, rest) = repaired.split_at(repaired.len().min(5));
        let more = if rest.is_empty() { "" } else { " and more" };
        let places = named.join(", ");
        (!named.is_empty())
            .then(|| format!("NaN, infinite or absurd numbers in {places}{more}; read as 0"))
    }

    pub fn vec2(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.f32()?, self.f32()?))
    }

    pub fn vec3(&mut self) -> Result<Vec3> {
        Ok(Vec3::new(self.f32()?, self.f32()?, self.f32()?))
    }

    /// Not normalised.
    pub fn stored_quat(&mut self) -> Result<Quat> {
        Ok(Quat::from_xyzw(self.f32()?, self.f32()?, self.f32()?, self.f32()?))
    }

    pub fn version(&mut self) -> Result<Version> {
        self.array().map(|[major, minor, _, _]| Version(major, minor))
    }

    /// Refuses a count that the remaining bytes cannot hold, before anything is allocated.
    pub fn fits(&self, count: usize, each: usize, what: &str) -> Result<usize> {
        let needed = count as u64 * each as u64;
        let left = self.rest().len();
        if needed > left as u64 {
            return Err(self.error(format!("{count} {what} need {needed} bytes, {left} remain")));
        }
        Ok(count)
    }

    pub fn count(&mut self, each: usize, what: &str) -> Result<usize> {
        let count = self.index()?;
        self.fits(count, each, what)
    }

    pub fn at_most(&self, count: usize, limit: usize, what: &str) -> Result<usize> {
        if count > limit {
            return Err(self.error(format!("{count} {what}; the limit is {limit}")));
        }
        Ok(count)
    }

    /// `count` records of `each` bytes.
    pub fn records<T>(
        &mut self,
        count: usize,
        each: usize,
        what: &'static str,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.records_read += self.fits(count, each, what)?;
        self.at_most(self.records_read, limits::RECORDS, "records")?;
        let mut records = Vec::with_capacity(count);
        let outer = self.record;
        for index in 0..count {
            self.record = Some((what, index));
            records.push(read(self)?);
        }
        self.record = outer;
        Ok(records)
    }

    /// A count, then that many records.
    pub fn list<T>(
        &mut self,
        each: usize,
        what: &'static str,
        read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count = self.index()?;
        self.records(count, each, what, read)
    }

    /// The next `count` names of a name table: NUL-ended and padded to four bytes.
    pub fn names(&mut self, count: usize) -> Result<Vec<String>> {
        self.records(count, 4, "names", |r| {
            let length = r.rest().iter().position(|&b| b == 0).unwrap_or(r.rest().len());
            r.at_most(length, limits::NAME_BYTES, "bytes in a name")?;
            Ok(text::windows_1252(&r.take((length + 4) & !3)?[..length]))
        })
    }

    /// A NUL-ended name.
    pub fn unpadded_name(&mut self) -> Result<String> {
        let length = self.rest().iter().position(|&b| b == 0).unwrap_or(self.rest().len());
        self.at_most(length, limits::NAME_BYTES, "bytes in a name")?;
        Ok(text::windows_1252(&self.take(length + 1)?[..length]))
    }

    /// The trailer of meshes and clips. It is often damaged, which is harmless.
    pub fn info(&self) -> Vec<String> {
        let strings = self.rest().strip_prefix(b"INFO").and_then(|rest| rest.get(4..));
        let strings = strings.unwrap_or_default().split(|&b| b == 0).filter(|s| !s.is_empty());
        strings.take(64).map(text::windows_1252).collect()
    }
}

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn u16(&mut self, value: u16) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn u32(&mut self, value: u32) -> &mut Self {
        self.bytes(&value.to_le_bytes())
    }

    pub fn indices(&mut self, values: impl IntoIterator<Item = usize>) -> &mut Self {
        values.into_iter().fold(self, |w, value| w.u32(value as u32))
    }

    pub fn floats(&mut self, values: impl IntoIterator<Item = f32>) -> &mut Self {
        values.into_iter().fold(self, |w, value| w.bytes(&value.to_le_bytes()))
    }

    pub fn transform(&mut self, transform: Transform) -> &mut Self {
        self.floats(transform.rotation.to_array()).floats(transform.position.to_array())
    }

    pub fn chunk(&mut self, tag: &[u8; 4], version: Version) -> &mut Self {
        self.bytes(tag).bytes(&[version.0, version.1, 0, 0])
    }

    pub fn pad_to(&mut self, multiple: usize) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(multiple), 0);
        self
    }

    /// Adds a name to a name table and returns its offset.
    pub fn checked_name(&mut self, name: &str) -> Result<u32> {
        let offset = self.0.len() as u32;
        let (bytes, _, is_unmappable) = encoding_rs::WINDOWS_1252.encode(name);
        if is_unmappable || bytes.contains(&0) || bytes.len() > limits::NAME_BYTES {
            return super::fail(format!("the name {name} cannot be stored; use Western letters"));
        }
        self.bytes(&bytes).bytes(&[0]).pad_to(4);
        Ok(offset)
    }

    pub fn info(&mut self, strings: &[String]) {
        self.bytes(b"INFO").indices([strings.len()]);
        for string in strings {
            self.bytes(string.as_bytes()).bytes(&[0]);
        }
    }
}
