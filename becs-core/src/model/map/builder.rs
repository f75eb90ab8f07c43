//! Making maps in Rust. Whatever has no method here is a public field.

use super::{Call, Consideration, Curve, Handler, Intrinsic, Node, Rule};
use crate::base::error::Error;
use crate::data::{Data, Kind, Located, Name};
use crate::model::input::Edge;

impl Call {
    /// A call of the function of this name, with its default arguments.
    pub fn named(function: &str) -> Self {
        Self::new(function, Data::default())
    }

    /// A call of the function of this name, with arguments that are checked when it is loaded.
    pub fn new(function: &str, args: Data) -> Self {
        Self { function: function.into(), args }
    }

    /// The condition that all of these hold.
    pub fn all(conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::combining(Intrinsic::All, conditions)
    }

    /// The condition that at least one of these holds.
    pub fn any(conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::combining(Intrinsic::Any, conditions)
    }

    fn combining(function: Intrinsic, conditions: impl IntoIterator<Item: Into<Self>>) -> Self {
        let kind = Kind::List(conditions.into_iter().map(|condition| condition.into().to_data()).collect());
        Self::new(function.name(), kind.into())
    }

    /// The conditions inside `all`, `any` or `not`, and `None` for any other function.
    pub fn operands(&self) -> Option<Result<Vec<Self>, Error>> {
        self.intrinsic().is_some_and(Intrinsic::has_operands).then(|| match &self.args.kind {
            Kind::List(_) => self.args.parse(),
            Kind::Record(entries) if entries.is_empty() => Ok(Vec::new()),
            _ => self.args.parse().map(|only| vec![only]),
        })
    }
}

/// The condition that this one does not hold.
impl std::ops::Not for Call {
    type Output = Self;

    fn not(self) -> Self {
        Self::new(Intrinsic::Not.name(), self.to_data())
    }
}

/// Reads a call as RON writes it: `approach(speed: 4)`.
#[cfg(feature = "formats")]
impl std::str::FromStr for Call {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Data::from_ron(text)?.parse()
    }
}

macro_rules! lists {
    ($($list:ident),*) => {$(
        #[doc = concat!("Adds a call to [`", stringify!($list), "`](field@Self::", stringify!($list), ").")]
        pub fn $list(mut self, call: impl Into<Call>) -> Self {
            self.$list.push(call.into());
            self
        }
    )*};
}

impl Node {
    /// An empty node without a name.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty node with a name.
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    lists!(enter, update, late_update, exit, draw);

    /// Sets the finder.
    pub fn target(self, finder: impl Into<Call>) -> Self {
        Self { target: Some(finder.into()), ..self }
    }

    /// Sets the condition for entering.
    pub fn when(self, condition: impl Into<Call>) -> Self {
        Self { when: Some(condition.into()), ..self }
    }

    /// Has the node start again when it is done.
    pub fn repeat(self) -> Self {
        Self { repeat: true, ..self }
    }

    /// Adds a handler.
    pub fn on(mut self, handler: Handler) -> Self {
        self.on.push(handler.into());
        self
    }

    /// Adds a consideration: a scorer, the inputs that become 0 and 1, and a curve.
    pub fn consider(mut self, input: impl Into<Call>, range: (f32, f32), curve: Curve) -> Self {
        self.consider.push(Consideration { input: input.into(), range: Some(range), curve }.into());
        self
    }

    /// Merges in the root of another map.
    pub fn include(mut self, map: &str) -> Self {
        self.include.push(map.into());
        self
    }

    /// Sets the rule and the children.
    pub fn rule(mut self, rule: Rule, children: impl IntoIterator<Item = Self>) -> Self {
        *self.slot(rule) = Some(children.into_iter().map(Located::from).collect::<Vec<_>>().into());
        self
    }
}

impl Handler {
    /// A handler whose trigger is a condition alone.
    pub fn condition(condition: impl Into<Call>) -> Self {
        Self::default().when(condition)
    }

    /// A handler of an event.
    pub fn event(name: &str) -> Self {
        Self { event: [Name::from(name)].into_iter().collect(), ..Self::default() }
    }

    /// A handler of an input edge.
    pub fn input(action: &str, edge: Edge) -> Self {
        let mut handler = Self::default();
        *match edge {
            Edge::Started => &mut handler.started,
            Edge::Held => &mut handler.held,
            Edge::Ended => &mut handler.ended,
            Edge::Changed => &mut handler.changed,
        } = Some(action.into());
        handler
    }

    /// A handler that fires when its node has been active for this long.
    pub fn after(seconds: f64) -> Self {
        Self { after: Some(seconds.into()), ..Self::default() }
    }

    /// A handler that fires each time that its node has been active for this long again.
    pub fn every(seconds: f64) -> Self {
        Self { every: Some(seconds.into()), ..Self::default() }
    }

    /// A handler that fires when a component or a field has changed.
    pub fn changed(watched: &str) -> Self {
        Self { changed: Some(watched.into()), ..Self::default() }
    }

    /// A handler that fires when a node is done; `"self"` is its own.
    pub fn done(node: &str) -> Self {
        Self { done: Some(node.into()), ..Self::default() }
    }

    /// A handler that fires when a node fails; `"self"` is its own.
    pub fn failed(node: &str) -> Self {
        Self { failed: Some(node.into()), ..Self::default() }
    }

    /// Sets the condition for firing.
    pub fn when(self, condition: impl Into<Call>) -> Self {
        Self { when: Some(condition.into()), ..self }
    }

    /// Adds a call.
    pub fn call(mut self, call: impl Into<Call>) -> Self {
        self.calls.push(call.into());
        self
    }

    /// Makes it a transition to this node.
    pub fn to(mut self, node: &str) -> Self {
        self.to.push(node.into());
        self
    }
}
