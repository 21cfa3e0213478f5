//! The layouts that come with the program, one for each job.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Preset {
    Bones,
    Clips,
    Atlas,
    DrawOrder,
    Overlay,
    Sounds,
    Run,
    Objects,
    Mod,
    Survey,
}

impl Preset {
    /// Those on the top bar come first, in its order.
    pub const ALL: [Self; 10] = [
        Self::Bones,
        Self::Clips,
        Self::Atlas,
        Self::DrawOrder,
        Self::Overlay,
        Self::Sounds,
        Self::Run,
        Self::Objects,
        Self::Mod,
        Self::Survey,
    ];

    /// Its name, what it is for, and its layout as JSON.
    fn about(self) -> [&'static str; 3] {
        match self {
            Self::Bones => [
                "Bones",
                "See which bones own which part",
                include_str!("../../layouts/bones.json"),
            ],
            Self::Clips => [
                "Clips",
                "See when and how far a bone moves, and compare two clips",
                include_str!("../../layouts/clips.json"),
            ],
            Self::Atlas => {
                ["Atlas", "See which texels a part uses", include_str!("../../layouts/atlas.json")]
            }
            Self::DrawOrder => [
                "Draw order",
                "See what each pass paints, and why something is missing",
                include_str!("../../layouts/draw-order.json"),
            ],
            Self::Overlay => [
                "Overlay",
                "Lay a screenshot or a film over the picture",
                include_str!("../../layouts/overlay.json"),
            ],
            Self::Sounds => [
                "Sounds",
                "Hear which sound fits which clip",
                include_str!("../../layouts/sounds.json"),
            ],
            Self::Run => [
                "Run",
                "Use the menu, and stop it anywhere",
                include_str!("../../layouts/run.json"),
            ],
            Self::Objects => [
                "Objects",
                "Inspect and dress a creature",
                include_str!("../../layouts/objects.json"),
            ],
            Self::Mod => {
                ["Mod", "Check, paint and pack a mod", include_str!("../../layouts/mod.json")]
            }
            Self::Survey => [
                "Survey",
                "Check pinned numbers, and test an engine",
                include_str!("../../layouts/survey.json"),
            ],
        }
    }

    pub fn name(self) -> &'static str {
        self.about()[0]
    }

    pub fn job(self) -> &'static str {
        self.about()[1]
    }

    pub fn json(self) -> &'static str {
        self.about()[2]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|preset| preset.name() == name)
    }

    pub fn is_on_the_bar(self) -> bool {
        self != Self::Survey
    }
}
