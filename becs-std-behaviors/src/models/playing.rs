//! Playing a whole model's animations.

use becs_core::{Commands, Delta, Error, Memory, Registry, Seconds, Status, Symbol};
use serde::{Deserialize, Serialize};

use super::animator::{AnimationLayer, Animator};
use crate::animation::blend::Blend;
use crate::arguments::arguments;
use crate::describe::Describe;
use crate::gltf::model::{AnimationName, Model};

/// What a call remembers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Playback {
    /// The animation that it began with.
    name: Option<Symbol>,
    /// In ticks for one animation, so that a key on a tick is never a tick late, and in cycles for a blend.
    position: f64,
    fade_ticks: u32,
}

impl Playback {
    /// Starts at `position`, unless it is playing this animation already.
    fn begin(&mut self, name: Symbol, position: f64, fade_ticks: u32, animator: &mut Animator) {
        if self.name != Some(name) {
            *self = Self {
                name: Some(name),
                position,
                fade_ticks: if animator.begin() { fade_ticks } else { 0 },
            };
        }
    }

    fn show(&mut self, layers: impl Iterator<Item = AnimationLayer>, animator: &mut Animator, delta: Delta) {
        animator.step(layers, self.fade_ticks, delta);
        self.fade_ticks = self.fade_ticks.saturating_sub(1);
    }
}

fn with_animator<T>(
    animator: Option<&mut Animator>,
    mut commands: Commands,
    play: impl FnOnce(&mut Animator) -> T,
) -> T {
    let Some(animator) = animator else {
        let mut animator = Animator::default();
        let result = play(&mut animator);
        commands.insert(commands.myself(), animator);
        return result;
    };
    play(animator)
}

arguments! {
    /// Arguments of `play_animation`.
    struct PlayAnimation as PlayAnimationCall {
        /// The animation; the model's first by default.
        name: AnimationName = AnimationName::default(),
        /// How fast. Below 0 it plays backwards from the end.
        speed: f32 = 1.0,
        /// Whether it starts over at the end, and so is never done.
        repeat: bool = false,
        /// How long it takes over from what was playing.
        fade: Seconds = Seconds::new(0.2),
    }
}

/// Plays one of the model's animations. It is done at the end, and fails if there is no such animation.
///
/// It is not done before it has faded in.
fn play_animation(
    (model, animator): (&Model, Option<&mut Animator>),
    args: &PlayAnimation,
    delta: Delta,
    mut playback: Memory<Playback>,
    commands: Commands,
) -> Status {
    let Some((name, length)) = model.animation(args.name) else { return Status::Failed };
    let (rate, end) = (f64::from(delta.seconds()).recip().round(), f64::from(length));
    with_animator(animator, commands, |animator| {
        playback.begin(
            name,
            if args.speed < 0.0 { end * rate } else { 0.0 },
            args.fade.ticks(delta),
            animator,
        );
        playback.position += f64::from(args.speed);
        let played = playback.position / rate;
        let is_over = !args.repeat && if args.speed < 0.0 { played <= 0.0 } else { played as f32 >= length };
        let time =
            if args.repeat && end > 0.0 { played.rem_euclid(end) } else { played.min(end).max(0.0) } as f32;
        let speed = if is_over { 0.0 } else { args.speed };
        let layer = AnimationLayer {
            name,
            time,
            weight: 1.0,
            length,
            speed,
            repeats: args.repeat,
            is_leaving: false,
        };
        playback.show([layer].into_iter(), animator, delta);
        // A call that is done is not made again, and would leave its fade half way.
        Status::done_if(is_over && playback.fade_ticks == 0)
    })
}

arguments! {
    /// Arguments of `blend_animations`.
    struct BlendAnimations as BlendAnimationsCall {
        /// An animation for each weight of the `Blend`, and so for each sample of `blend_space`.
        names: Vec<AnimationName>,
        /// How fast.
        speed: f32 = 1.0,
        /// How long it takes over from what was playing.
        fade: Seconds = Seconds::new(0.2),
    }
}

/// Repeats several animations, mixed by the weights of the [`Blend`]. All are at the same share of their lengths, so the
/// feet of a walk and of a run come down together.
fn blend_animations(
    (model, blend, animator): (&Model, &Blend, Option<&mut Animator>),
    args: &BlendAnimations,
    delta: Delta,
    mut playback: Memory<Playback>,
    commands: Commands,
) {
    let shown =
        args.names.iter().zip(blend.weights).filter(|&(_, weight)| weight > 0.0 && weight.is_finite());
    let shown = shown.filter_map(|(&name, weight)| Some((model.animation(name)?, weight)));
    let (total, seconds) = shown.clone().fold((0.0, 0.0), |(total, seconds), ((_, length), weight)| {
        (total + weight, seconds + length * weight)
    });
    let cycles_a_second =
        Some(args.speed * total / seconds).filter(|rate: &f32| rate.is_finite()).unwrap_or(0.0);
    with_animator(animator, commands, |animator| {
        playback.begin(Symbol::default(), 0.0, args.fade.ticks(delta), animator);
        playback.position =
            (playback.position + f64::from(cycles_a_second * delta.seconds())).rem_euclid(1.0);
        let phase = playback.position as f32;
        let layers = shown.map(|((name, length), weight)| AnimationLayer {
            name,
            time: phase * length,
            weight: weight / total,
            length,
            speed: cycles_a_second * length,
            repeats: true,
            is_leaving: false,
        });
        playback.show(layers, animator, delta);
    });
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .behavior("play_animation", play_animation)?
        .describe("Plays an animation on a whole model, and cross-fades from the last; done at its end");
    registry
        .behavior("blend_animations", blend_animations)?
        .describe("Repeats several animations on a whole model, mixed by the weights of its `Blend`")
        .check(|args| match args.names.len() {
            1..=Blend::MAX_SAMPLES => Ok(()),
            count => Err(format!("a blend has 1 to {} `names`, not {count}", Blend::MAX_SAMPLES)),
        });
    Ok(())
}
