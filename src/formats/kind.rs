//! The one table of the kinds of file.

struct Facts {
    noun: &'static str,
    extensions: &'static [&'static str],
    role: Role,
}

#[derive(PartialEq)]
enum Role {
    /// Art that has triangles.
    Model,
    /// The game asks for it by bare name, and not by path.
    Art,
    Text,
    Other,
}

macro_rules! kinds {
    ($($kind:ident: $noun:literal, $role:ident, $extensions:expr;)*) => {
        /// What a file holds, going by its extension.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                [$(Self::$kind),*].into_iter()
            }

            fn facts(self) -> Facts {
                match self {
                    $(Self::$kind => Facts { noun: $noun, extensions: &$extensions, role: Role::$role }),*
                }
            }
        }
    };
}

// A bare name tries the kinds, and each one's extensions, in this order.
kinds! {
    Mesh: "mesh", Model, ["asp"];
    Node: "terrain node", Model, ["sno"];
    Clip: "clip", Art, ["prs"];
    Texture: "texture", Art, ["raw", "psd", "dds"];
    Sound: "sound", Art, ["wav", "mp3"];
    Script: "script", Text, ["skrit"];
    Text: "text file", Text, ["nnk", "txt", "ini"];
    Other: "file", Other, [];
    Gas: "GAS file", Text, ["gas"];
    Picture: "picture", Other, ["png", "jpg", "jpeg", "jfif", "bmp", "webp", "gif", "tif", "tiff", "tga"];
    // Saved games are tanks too, but must not be merged into an install.
    Tank: "tank", Other, ["dsres", "dsmap", "dsmod", "dsm", "dsr", "ds2res", "ds2map"];
}

impl Kind {
    pub fn of(name: &str) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let has_it = |kind: &Self| {
            kind.extensions().iter().any(|known| known.eq_ignore_ascii_case(extension))
        };
        Self::all().find(has_it).unwrap_or(Self::Other)
    }

    pub fn extensions(self) -> &'static [&'static str] {
        self.facts().extensions
    }

    pub fn noun(self) -> &'static str {
        self.facts().noun
    }

    /// Whether the game asks for such a file by bare name, and not by path.
    pub fn is_found_by_name(self) -> bool {
        matches!(self.facts().role, Role::Model | Role::Art)
    }

    /// Whether it reads as a mesh.
    pub fn is_model(self) -> bool {
        self.facts().role == Role::Model
    }

    pub fn is_text(self) -> bool {
        self.facts().role == Role::Text
    }

    /// Whether the game reads such files, and we can too.
    pub fn is_content(self) -> bool {
        self.facts().role != Role::Other
    }
}
