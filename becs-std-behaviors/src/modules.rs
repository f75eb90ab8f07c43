//! Registering the standard behaviors, all of them or by module.

use std::fmt;

use becs_core::{Error, Registry};

/// A group of standard components, events, functions and systems, for [`register_modules`].
///
/// A module also brings the modules that it needs. The linker can drop the code of those that a program neither
/// names nor needs.
#[derive(Clone, Copy)]
pub struct Module {
    id: Id,
    register: fn(&mut Registry) -> Result<(), Error>,
    /// The modules whose types it borrows, whose systems it relies on, or whose names its parts use.
    needs: &'static [Module],
}

macro_rules! modules {
    ($($(#[$doc:meta])+ $name:ident = $module:ident needs [$($need:ident),*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[expect(clippy::upper_case_acronyms, reason = "each has the name of its constant")]
        enum Id {
            $($name,)*
        }

        impl Module {
            const ALL: &[Self] = &[$(Self::$name),*];

            $(
                $(#[$doc])+
                pub const $name: Self =
                    Self { id: Id::$name, register: crate::$module::register, needs: &[$(Self::$need),*] };
            )*
        }
    };
}

// In the order of registration. Systems run in that order, so changing it changes how scenes play.
modules! {
    /// `Position`, `Velocity`, `Angle`, `Rotation` and `Scale`.
    SPACE = space needs [];
    /// `Tags`, and testing and changing them.
    TAGS = tags needs [];
    /// `Health`, `Needs` and `Age`.
    LIFE = life needs [];
    /// Fields, waiting, chance, spawning, relations, and control of nodes and maps.
    DATA = data needs [SPACE];
    /// Sound effects, which the host plays.
    SOUND = sound needs [];
    /// A board of tiles, and walking on it.
    BOARD = board needs [SPACE, TAGS, SENSES, DRAW];
    /// Finding and judging what is near.
    SENSES = senses needs [SPACE, TAGS];
    /// Approaching, avoiding, wandering, flocking and activities.
    DECISIONS = decisions needs [SPACE, TAGS, BOARD, SENSES, MOTION];
    /// Actions, blows and projectiles, and the parts for being hurt and dying.
    COMBAT = combat needs [SPACE, TAGS, LIFE, DATA, SENSES, DECISIONS, MOTION];
    /// `Inventory`, and the functions and parts that move items.
    ITEMS = items needs [SPACE, SENSES, DECISIONS];
    /// Shapes, sprites, text and the camera.
    DRAW = draw needs [SPACE];
    /// Forces, turning, sliding, swaying and bouncing, and `Pace`.
    MOTION = motion needs [SPACE, COLLISION];
    /// `Collider` and `Contacts`: solids and triggers.
    COLLISION = collision needs [SPACE, TAGS, HIERARCHY];
    /// `Parent`, and placing children.
    HIERARCHY = hierarchy needs [SPACE];
    /// The components that glTF nodes become, and playing their clips.
    GLTF = gltf needs [SPACE, HIERARCHY];
    /// Tweens, fades and flips.
    TWEEN = tween needs [SPACE, LIFE, DRAW, HIERARCHY];
    /// Choosing a sprite's frame, and the weights of a blend.
    ANIMATION = animation needs [SPACE, DRAW];
    /// The pointer and buttons.
    WIDGETS = widgets needs [SPACE, DRAW, COLLISION];
    /// Moving and jumping by a `Controller`, and pressing its actions.
    CHARACTER = character needs [SPACE, MOTION, COLLISION];
    /// Animations of whole models, the 3-D camera and the light.
    MODELS = models needs [SPACE, GLTF, ANIMATION];
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Module::{:?}", self.id)
    }
}

/// Adds some of the standard modules, and those that they need. The names of the others stay free.
///
/// Each is added once and in a fixed order, however they are listed.
///
/// A module brings those in its last column, and they bring theirs in turn.
///
/// | Module | Has | Also brings |
/// |---|---|---|
/// | `SPACE` | `Position`, `Velocity`, `Angle`, `Rotation`, `Scale` | |
/// | `TAGS` | `Tags`, `has_tag`, `add_tag` and the other tag functions | |
/// | `LIFE` | `Health`, `Needs`, `Age`, `age`, `regenerate` | |
/// | `SOUND` | `Sounds`, `sound` | |
/// | `DATA` | `Counter`, `set`, `add`, `compare`, `wait`, `chance`, spawning, relations, map control | `SPACE` |
/// | `HIERARCHY` | `Parent` | `SPACE` |
/// | `DRAW` | shapes, sprites, text, `Opacity`, `Camera` | `SPACE` |
/// | `SENSES` | `nearest`, `near`, `in_range`, `distance` and the other searches | `SPACE`, `TAGS` |
/// | `GLTF` | the components of glTF nodes, `Model`, `Clips`, `play_clip` | `HIERARCHY` |
/// | `ANIMATION` | `animate`, `stride`, `mirror_sprite`, `blend_space` | `DRAW` |
/// | `TWEEN` | `tween`, `fade`, `flip` | `LIFE`, `DRAW`, `HIERARCHY` |
/// | `COLLISION` | `Collider`, `Contacts` | `TAGS`, `HIERARCHY` |
/// | `MOTION` | forces, `integrate`, `bounce`, turning, `Pace` | `COLLISION` |
/// | `WIDGETS` | `Clickable`, `Pointer`, `button` | `DRAW`, `COLLISION` |
/// | `CHARACTER` | the character controller | `MOTION` |
/// | `MODELS` | animations of whole models, `Camera3d`, `Lighting` | `GLTF`, `ANIMATION` |
/// | `BOARD` | tiles, terrain, `walk`, `in_sight` | `SENSES`, `DRAW` |
/// | `DECISIONS` | `approach`, `avoid`, `wander`, `flock`, `activity`, `stop` and so on | `BOARD`, `MOTION` |
/// | `ITEMS` | `Inventory`, with its functions and parts | `DECISIONS` |
/// | `COMBAT` | `act`, `strike`, `shoot`, `announce`, and their parts | `LIFE`, `DATA`, `DECISIONS` |
///
/// ```
/// use becs_core::Registry;
/// use becs_std_behaviors::{Module, register_modules};
///
/// let mut registry = Registry::new();
/// register_modules(&mut registry, [Module::MOTION, Module::DRAW])?;
/// # Ok::<(), becs_core::Error>(())
/// ```
///
/// # Errors
/// If a name is taken, as it is by an earlier call that added the same module. So list them all in one call.
pub fn register_modules(
    registry: &mut Registry,
    modules: impl IntoIterator<Item = Module>,
) -> Result<(), Error> {
    let (mut wanted, mut chosen) = (Vec::from_iter(modules), Vec::<Module>::new());
    while let Some(module) = wanted.pop() {
        if let Err(place) = chosen.binary_search_by_key(&module.id, |other| other.id) {
            chosen.insert(place, module);
            wanted.extend(module.needs);
        }
    }
    chosen.iter().try_for_each(|module| (module.register)(registry))
}

/// Adds every standard component, event, function and system.
pub fn register(registry: &mut Registry) -> Result<(), Error> {
    register_modules(registry, Module::ALL.iter().copied())
}

/// A registry of the standard behaviors.
pub fn registry() -> Registry {
    let mut registry = Registry::new();
    register(&mut registry).expect("the standard behaviors are valid");
    registry
}
