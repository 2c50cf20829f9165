//! Converts Tiled's XML form to its JSON form, so that one reader serves both.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value as Json, json};

/// The deepest that elements may be nested. The XML parser recurses, so this is checked first.
const DEPTH: usize = 64;
/// The attributes that are text even if they look like a number.
const TEXTS: [&str; 6] = ["name", "class", "type", "source", "template", "value"];

/// Converts a file whose outermost element must be `root`.
pub(super) fn to_json(text: &str, root: &str) -> Result<Json, String> {
    check_structure(text)?;
    // Old versions of Tiled write a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options)
        .map_err(|error| format!("its XML is damaged: {error}"))?;
    let outermost = Some(document.root_element()).filter(|element| element.has_tag_name(root));
    outermost.map(convert).ok_or(format!("it is not a Tiled {root}"))
}

/// Refuses what Tiled never writes and what could exhaust the parser: entities, and very deep nesting.
fn check_structure(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")]
            .into_iter()
            .find(|it| tag.starts_with(it.0));
        rest = skipped.and_then(|it| tag.split_once(it.1)).map_or(tag, |it| it.1);
        match tag.bytes().next() {
            _ if tag.starts_with("!ENTITY") => return Err("it declares XML entities".into()),
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'!' | b'?') => {}
            _ => depth += usize::from(!is_empty_element(tag)),
        }
        if depth > DEPTH {
            return Err(format!("its elements are nested more than {DEPTH} deep"));
        }
    }
    Ok(())
}

/// Whether the tag that `text` starts in ends with `/>`.
fn is_empty_element(text: &str) -> bool {
    let mut quote = None;
    let end = text.find(|c| {
        if quote.is_none_or(|open| open == c) && (c == '"' || c == '\'') {
            quote = quote.xor(Some(c));
        }
        c == '<' || (c == '>' && quote.is_none())
    });
    end.is_some_and(|end| text[..end].ends_with('/'))
}

fn convert(element: Node) -> Json {
    let mut fields = attributes(element);
    for child in element.children().filter(Node::is_element) {
        let tag = child.tag_name().name();
        let (key, value) = match (element.tag_name().name(), tag) {
            ("map" | "group", "layer" | "objectgroup" | "group") => ("layers", convert(child)),
            ("map", "tileset") => ("tilesets", convert(child)),
            ("tileset", "tile") => ("tiles", convert(child)),
            ("objectgroup", "object") => ("objects", convert(child)),
            _ => {
                fields.extend(single_fields(child));
                continue;
            }
        };
        if let Json::Array(list) = fields.entry(key).or_insert(json!([])) {
            list.push(value);
        }
    }
    fields.into()
}

/// The fields that an element which occurs only once adds to its parent.
fn single_fields(element: Node) -> Map<String, Json> {
    let (tag, children) = (element.tag_name().name(), element.children().filter(Node::is_element));
    let value = match tag {
        "data" => {
            let chunk = |chunk| {
                Json::from_iter(
                    attributes(chunk).into_iter().chain([("data".into(), tiles(chunk))]),
                )
            };
            let chunks: Vec<_> =
                children.filter(|it| it.has_tag_name("chunk")).map(chunk).collect();
            let data = if chunks.is_empty() {
                ("data".into(), tiles(element))
            } else {
                ("chunks".into(), chunks.into())
            };
            return attributes(element).into_iter().chain([data]).collect();
        }
        "image" => {
            return attributes(element)
                .into_iter()
                .map(|(key, value)| (format!("image{key}"), value))
                .collect();
        }
        "properties" => {
            // A value of several lines is the element's text.
            let text = |it: Node| {
                ("value".into(), it.attribute("value").or(it.text()).unwrap_or("").into())
            };
            children
                .map(|it| Json::from_iter(attributes(it).into_iter().chain([text(it)])))
                .collect()
        }
        "polygon" | "polyline" => {
            let point = |text: &str| {
                text.split_once(',')
                    .map_or(text.into(), |(x, y)| json!({ "x": number(x), "y": number(y) }))
            };
            element.attribute("points").unwrap_or("").split_whitespace().map(point).collect()
        }
        "ellipse" | "point" => true.into(),
        "tileset" | "object" | "objectgroup" | "tileoffset" | "grid" | "text" => convert(element),
        _ => return Map::new(),
    };
    Map::from_iter([(tag.into(), value)])
}

/// The tiles of a layer or a chunk, as text. The oldest encoding has an element for each.
fn tiles(element: Node) -> Json {
    let tiles = element.children().filter(|child| child.has_tag_name("tile"));
    let listed: Vec<_> = tiles.map(|tile| tile.attribute("gid").unwrap_or("0")).collect();
    if listed.is_empty() { element.text().unwrap_or("").into() } else { listed.join(",").into() }
}

fn attributes(element: Node) -> Map<String, Json> {
    let value = |name: &str, text: &str| match name {
        "infinite" => (text == "1").into(),
        _ if TEXTS.contains(&name) => text.into(),
        _ => number(text),
    };
    element.attributes().map(|it| (it.name().into(), value(it.name(), it.value()))).collect()
}

/// `text` as a number if it is one, and otherwise as it is.
fn number(text: &str) -> Json {
    text.parse::<i64>()
        .map(Json::from)
        .or(text.parse::<f64>().map(Json::from))
        .unwrap_or_else(|_| text.into())
}
