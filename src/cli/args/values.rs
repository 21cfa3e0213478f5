//! Parsers of the values that options take.

use crate::units::UiRect;

pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let parsed: Option<Vec<T>> =
        text.split([',', 'x', 'X', '×']).map(|item| item.trim().parse().ok()).collect();
    parsed.and_then(|list| list.try_into().ok()).ok_or_else(|| format!("it needs {N} numbers"))
}

pub fn finite(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "it should be a finite number".into())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let size = numbers(text).ok().filter(|size: &[u32; 2]| {
        size.iter().all(|side| crate::scene::camera::SIDES.contains(side))
    });
    size.ok_or_else(|| "it should be like 800x600, each side from 1 to 8192".into())
}

pub fn angles(text: &str) -> Result<[f32; 2], String> {
    let angles =
        numbers(text).ok().filter(|angles: &[f32; 2]| angles.iter().all(|angle| angle.is_finite()));
    angles.ok_or_else(|| "it should be two angles in degrees, like -30,12".into())
}

pub fn rect(text: &str) -> Result<UiRect, String> {
    let edges = numbers::<f32, 4>(text)?;
    if edges.iter().all(|edge| edge.is_finite()) {
        Ok(edges.into())
    } else {
        Err("its edges must be finite".into())
    }
}
