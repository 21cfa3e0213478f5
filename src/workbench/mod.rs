pub struct Boot {
    pub skip_intro: bool,
}
pub struct Start {
    pub opening: crate::sources::Opening,
    pub paths: Vec<std::path::PathBuf>,
    pub layout: Option<String>,
    pub boot: Option<Boot>,
    pub window: Option<[u32; 2]>,
    pub profile_frames: Option<u32>,
}
pub fn run(_: Start) -> anyhow::Result<()> {
    anyhow::bail!("no window yet")
}
