//! What the parts of a map count toward the limit `scene_size`: one each, and more if they are bulky.

use super::{Call, Handler, Node};
use crate::data::Located;
use crate::data::{bytes_of_names, size_of_bytes};

impl Call {
    pub(crate) fn bytes(&self) -> usize {
        bytes_of_names([&self.function]) + self.args.bytes()
    }

    pub(crate) fn size(&self) -> usize {
        1 + size_of_bytes(self.bytes())
    }
}

impl Handler {
    pub(crate) fn size(&self) -> usize {
        let triggers = [&self.started, &self.held, &self.ended, &self.changed, &self.done, &self.failed];
        let names = triggers.into_iter().flatten().chain(&self.event).chain(&self.to);
        let calls = self.when.iter().chain(&self.calls);
        1 + size_of_bytes(bytes_of_names(names) + bytes_of_computed([&self.after, &self.every]))
            + calls.map(Call::size).sum::<usize>()
    }
}

impl Node {
    /// The node with its calls and handlers, and without its children.
    pub(crate) fn own_size(&self) -> usize {
        let names = self.name.iter().chain(&self.group).chain(&self.initial).chain(&self.include);
        let lists = [&self.enter, &self.on_initial, &self.update, &self.late_update, &self.exit, &self.draw];
        let inputs = self.consider.iter().map(|consideration| &consideration.input);
        let calls = self.target.iter().chain(&self.when).chain(inputs).chain(lists.into_iter().flatten());
        let handlers = self.on.iter().map(|handler| handler.size());
        let numbers = [&self.every, &self.hold_for, &self.cooldown, &self.weight, &self.times, &self.retry];
        1 + size_of_bytes(bytes_of_names(names) + bytes_of_computed(numbers))
            + calls.map(Call::size).chain(handlers).sum::<usize>()
    }

    pub(crate) fn size(&self) -> usize {
        self.own_size() + self.below().map(Self::size).sum::<usize>()
    }

    /// Each node is known by every ending of its path, so a long name costs again in all the nodes below it.
    pub(crate) fn size_of_paths(&self, bytes_above: usize, depth: usize) -> usize {
        let bytes = bytes_above + self.name.as_ref().map_or(0, |name| name.len());
        let below = self.below().map(|child| child.size_of_paths(bytes, depth + 1));
        size_of_bytes(bytes.saturating_mul(depth)) + below.sum::<usize>()
    }

    fn below(&self) -> impl Iterator<Item = &Self> {
        self.rules().flat_map(|(_, children)| children.iter()).map(|child| &child.value)
    }
}

fn bytes_of_computed<const N: usize>(numbers: [&Option<Located<f64>>; N]) -> usize {
    numbers.into_iter().filter_map(|number| Some(number.as_ref()?.computed.as_ref()?.bytes())).sum()
}
