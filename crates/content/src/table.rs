//! A builder for writing content in Rust instead of TOML.

use std::fmt;
use std::time::Duration;

use holdthreat_engine::Point;

use crate::flatten::{key, quote};

/// A TOML table built in Rust, with the keys that a content file would have. It is validated just
/// as a file is.
///
/// ```
/// use std::time::Duration;
/// use holdthreat_content::{Encounter, Table};
///
/// let mut content = Table::new();
/// for (name, level) in [("cub", 1), ("wolf", 5)] {
///     let bite = Table::new()
///         .with("range", "melee")
///         .with("cooldown", Duration::from_secs(2))
///         .with("effects", [Table::new().with("damage", 4 * level)]);
///     let unit = Table::new().with("health", 60 * level).with("attack", format!("{name}_bite"));
///     content.table("abilities").set(format!("{name}_bite"), bite);
///     content.table("units").set(name, unit);
/// }
/// let encounter = Encounter::from_table("wolves", &content)?;
/// assert_eq!(encounter.content().kinds().count(), 2);
/// # Ok::<(), holdthreat_content::Errors>(())
/// ```
///
/// `Display` writes it as TOML, so generated content can be handed to a designer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(Vec<(String, Value)>);

/// A value in a [`Table`]: a number, text, a `bool`, a duration, a point, a list or a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(Inner);

#[derive(Clone, Debug, PartialEq)]
enum Inner {
    /// A scalar, already formatted as TOML.
    Plain(String),
    List(Vec<Value>),
    Table(Table),
}

impl Table {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a key, replacing any value that it had.
    pub fn set(&mut self, key: impl Into<String>, value: impl Into<Value>) {
        *self.slot(key.into()) = value.into();
    }

    /// [Sets](Self::set) a key and returns the table, for chaining.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.set(key, value);
        self
    }

    /// The table under `key`. If the key is missing or holds anything else, it is set to an empty
    /// table.
    pub fn table(&mut self, key: impl Into<String>) -> &mut Table {
        let Value(slot) = self.slot(key.into());
        loop {
            match slot {
                Inner::Table(table) => return table,
                _ => *slot = Inner::Table(Table::new()),
            }
        }
    }

    fn slot(&mut self, key: String) -> &mut Value {
        let place = self.0.iter().position(|entry| entry.0 == key).unwrap_or_else(|| {
            self.0.push((key, Table::new().into()));
            self.0.len() - 1
        });
        &mut self.0[place].1
    }
}

macro_rules! values {
    ($($($type:ty),+ => |$value:ident| $text:expr;)*) => {$($(
        impl From<$type> for Value {
            fn from($value: $type) -> Self {
                Self(Inner::Plain($text))
            }
        }
    )+)*};
}

values! {
    bool, i32, i64, u32, u64, usize => |value| value.to_string();
    f32, f64 => |number| format!("{number:?}").to_lowercase();
    &str, String, &String => |text| quote(AsRef::<str>::as_ref(&text));
    Duration => |time| format!("\"{}ms\"", time.as_millis());
}

impl From<Point> for Value {
    fn from(Point { x, y, z }: Point) -> Self {
        [x, y, z].into()
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self(Inner::Table(table))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self(Inner::List(items.into_iter().map(T::into).collect()))
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// Writes a whole TOML file, with a heading for each section and a line for each entry.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain = self.0.iter().filter(|entry| !matches!(entry.1.0, Inner::Table(_)));
        plain.into_iter().try_for_each(|(name, value)| writeln!(f, "{} = {value}", key(name)))?;
        for (section, value) in &self.0 {
            if let Inner::Table(table) = &value.0 {
                writeln!(f, "\n[{}]", key(section))?;
                table
                    .0
                    .iter()
                    .try_for_each(|(name, value)| writeln!(f, "{} = {value}", key(name)))?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match &self.0 {
            Inner::Plain(text) => f.write_str(text),
            Inner::List(items) => {
                write!(f, "[{}]", joined(items.iter().map(Value::to_string).collect()))
            }
            Inner::Table(Table(entries)) => {
                let pairs = entries.iter().map(|(name, value)| format!("{} = {value}", key(name)));
                write!(f, "{{ {} }}", joined(pairs.collect()))
            }
        }
    }
}
