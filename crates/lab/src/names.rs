//! Groups units by their names, because a raid's figures would be too many to read one by one.

use std::collections::BTreeMap;

/// Strips a unit's number: `mage` for `mage#2`.
pub(crate) fn base_name(name: &str) -> &str {
    name.split('#').next().unwrap_or(name)
}

/// Puts together the units that differ only in their number, such as `mage#1` and `mage#2`, in their order.
pub(crate) fn by_base_name<'a, T>(
    units: impl IntoIterator<Item = (&'a String, T)>,
) -> Vec<(&'a str, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(_, Vec<_>)>::new(), BTreeMap::new());
    for (name, item) in units {
        let place = *places.entry(base_name(name)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), || (base_name(name), Vec::new()));
        groups[place].1.push(item);
    }
    groups
}
