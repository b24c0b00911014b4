//! The operands of opcodes, each of which can list the simple parts that it is made of.

use serde::{Deserialize, Serialize};

use crate::{Noun, Owner, When};

macro_rules! indexes {
    ($($(#[$meaning:meta])* $name:ident($width:ty) => $part:ident;)*) => {$(
        $(#[$meaning])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub $width);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Operand for $name {
            fn parts(&self, visit: &mut dyn FnMut(Part)) {
                visit(Part::$part(*self));
            }
        }
    )*};
}

indexes! {
    /// As an operand, a register that is both read and written.
    Register(u16) => Changes;
    Global(u32) => Global;
    ConstantId(u32) => Constant;
    HandlerId(u32) => Handler;
    WordId(u16) => Word;
    ShapeId(u32) => Shape;
    ReceiverId(u32) => Receiver;
    /// A variable on objects.
    Slot(u32) => Slot;
    /// A position in the handler's code.
    Target(u32) => Target;
}

/// The register that receives a result, after all sources have been read and used up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct To(pub Register);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Register(Register),
    /// A register that is emptied by being used, so that its value is not left shared.
    Temporary(Register),
    Global(Global),
    Constant(ConstantId),
}

/// A variable, or an element of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub root: Root,
    pub keys: Vec<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Root {
    Register(Register),
    Global(Global),
    /// A variable on the object that the source is or names.
    Object(Source, Slot),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Argument {
    Value(Source),
    /// For an `@` parameter, which is stored back however the call ends. Its keys and object are
    /// read again then, so they are constants or registers that the call leaves alone. If `moved`,
    /// the place is empty meanwhile.
    Lent {
        place: Place,
        moved: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Negate,
    /// Prefix `+`: the number that the operand reads as.
    Number,
    /// The size of a loop's step, which must not be 0.
    Step,
    Abs,
    Floor,
    Ceiling,
    Trunc,
    Round,
    Sqrt,
    Not,
    /// The boolean that a condition reads as.
    Condition,
    X,
    Y,
    /// The number of characters.
    Length,
    /// The number of elements.
    Count,
    FirstElement,
    LastElement,
    /// Whether the operand is something other than `empty` or a gone object.
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Div,
    Mod,
    Power,
    Min,
    Max,
    /// `(left, right)`
    Point,
    /// `char left of right`
    Character,
    /// `left is among the keys of right`
    IsKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// A setting that belongs to the running handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    NumberFormat,
    ItemDelimiter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Walk {
    Keys,
    Elements,
}

/// The part of a selector that is known when the script is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selector {
    pub owner: Option<Owner>,
    /// A bit for each class that was written.
    pub classes: u64,
    /// Absent in `X is a raider`, and where anything will do.
    pub noun: Option<Noun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Filter<T> {
    In(T),
    MadeIn(T),
    Named(T),
    /// A distance and a place.
    Within(T, T),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Position<T> {
    At(T),
    Middle,
    Last,
    Any,
}

/// A simple part of an operand, with what the opcode does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Reads(Register),
    /// Reads it and leaves it empty.
    Consumes(Register),
    Writes(Register),
    Changes(Register),
    Global(Global),
    ChangesGlobal(Global),
    Constant(ConstantId),
    Handler(HandlerId),
    Word(WordId),
    Shape(ShapeId),
    Receiver(ReceiverId),
    Slot(Slot),
    Target(Target),
    Noun(Noun),
    Classes(u64),
    /// Punctuation or a plain setting, which matters only in print.
    Text(&'static str),
    Detail(Detail),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Number(u32),
    Boolean(bool),
    Unary(Unary),
    Binary(Binary),
    Comparison(Comparison),
    Setting(Setting),
    Walk(Walk),
    When(When),
    Owner(Owner),
}

pub trait Operand {
    fn parts(&self, visit: &mut dyn FnMut(Part));
}

macro_rules! operands {
    ($($type:ty: |$operand:ident, $visit:ident| $parts:expr;)*) => {$(
        impl Operand for $type {
            fn parts(&self, $visit: &mut dyn FnMut(Part)) {
                let $operand = self;
                $parts
            }
        }
    )*};
}

operands! {
    u32: |number, visit| visit(Part::Detail(Detail::Number(*number)));
    bool: |flag, visit| visit(Part::Detail(Detail::Boolean(*flag)));
    Unary: |operator, visit| visit(Part::Detail(Detail::Unary(*operator)));
    Binary: |operator, visit| visit(Part::Detail(Detail::Binary(*operator)));
    Comparison: |operator, visit| visit(Part::Detail(Detail::Comparison(*operator)));
    Setting: |setting, visit| visit(Part::Detail(Detail::Setting(*setting)));
    Walk: |walk, visit| visit(Part::Detail(Detail::Walk(*walk)));
    When: |when, visit| visit(Part::Detail(Detail::When(*when)));
    Owner: |owner, visit| visit(Part::Detail(Detail::Owner(*owner)));
    Noun: |noun, visit| visit(Part::Noun(*noun));
    To: |to, visit| visit(Part::Writes(to.0));
    Source: |source, visit| visit(match *source {
        Source::Register(register) => Part::Reads(register),
        Source::Temporary(register) => Part::Consumes(register),
        Source::Global(global) => Part::Global(global),
        Source::Constant(constant) => Part::Constant(constant),
    });
    Root: |root, visit| match *root {
        Root::Register(register) => visit(Part::Changes(register)),
        Root::Global(global) => visit(Part::ChangesGlobal(global)),
        Root::Object(object, slot) => {
            slot.parts(visit);
            labelled("of", &object, visit);
        }
    };
    Place: |place, visit| {
        place.root.parts(visit);
        for key in &place.keys {
            labelled("[", key, visit);
            visit(Part::Text("]"));
        }
    };
    Argument: |argument, visit| match argument {
        Argument::Value(source) => source.parts(visit),
        Argument::Lent { place, moved } => labelled(if *moved { "@" } else { "@copy" }, place, visit),
    };
    Selector: |selector, visit| {
        selector.owner.parts(visit);
        visit(Part::Classes(selector.classes));
        selector.noun.parts(visit);
    };
    Filter<Source>: |filter, visit| match filter {
        Filter::In(container) => labelled("in", container, visit),
        Filter::MadeIn(city) => labelled("made in", city, visit),
        Filter::Named(name) => labelled("named", name, visit),
        Filter::Within(distance, place) => {
            labelled("within", distance, visit);
            labelled("of", place, visit);
        }
    };
    Position<Source>: |position, visit| match position {
        Position::At(index) => index.parts(visit),
        Position::Middle => visit(Part::Text("middle")),
        Position::Last => visit(Part::Text("last")),
        Position::Any => visit(Part::Text("any")),
    };
}

fn labelled(label: &'static str, operand: &dyn Operand, visit: &mut dyn FnMut(Part)) {
    visit(Part::Text(label));
    operand.parts(visit);
}

impl<T: Operand> Operand for Option<T> {
    fn parts(&self, visit: &mut dyn FnMut(Part)) {
        if let Some(operand) = self {
            operand.parts(visit);
        }
    }
}

impl<T: Operand> Operand for Vec<T> {
    fn parts(&self, visit: &mut dyn FnMut(Part)) {
        for (position, operand) in self.iter().enumerate() {
            if position > 0 {
                visit(Part::Text(","));
            }
            operand.parts(visit);
        }
    }
}

impl Source {
    /// The register that this reads, whether or not it uses it up.
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) | Self::Temporary(register) => Some(register),
            Self::Global(_) | Self::Constant(_) => None,
        }
    }
}

impl Selector {
    /// The member list that holds exactly what this selects, if there is one.
    pub fn category(self) -> Option<crate::Category> {
        self.noun
            .filter(|_| self.classes == 0)
            .map(|noun| crate::Category { owner: self.owner, noun })
    }
}

impl<T> Filter<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Filter<U> {
        match self {
            Self::In(container) => Filter::In(change(container)),
            Self::MadeIn(city) => Filter::MadeIn(change(city)),
            Self::Named(name) => Filter::Named(change(name)),
            Self::Within(distance, place) => Filter::Within(change(distance), change(place)),
        }
    }
}
