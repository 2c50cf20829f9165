//! Turns the C header into C# imports. They need no `unsafe`, which csbindgen's would, and which Unity
//! projects have switched off.

/// The C structs whose layout a public C# struct has, under the same name without `Ht`.
const PUBLIC: [&str; 6] =
    ["HtPoint", "HtWalk", "HtOpponent", "HtCandidate", "HtEntry", "HtDecision"];

/// Splits `const char *name` into its type without spaces, and its name.
fn declaration(text: &str) -> (String, &str) {
    let (kind, name) = text.trim().split_at(text.trim().rfind([' ', '*']).unwrap() + 1);
    (kind.replace("struct ", "").replace("enum ", "").replace(' ', ""), name)
}

/// The C# type of a C value.
fn value(kind: &str) -> &str {
    match kind {
        _ if kind.ends_with('*') => "IntPtr",
        "uint8_t" => "byte",
        "int32_t" => "int",
        "int64_t" => "long",
        "uint32_t" | "HtTeam" => "uint",
        "uint64_t" | "HtUnit" => "ulong",
        "size_t" => "UIntPtr",
        "HtText" => "byte[]",
        "HtStatus" => "Status",
        "HtContent" => "ContentHandle",
        "HtWorld" => "WorldHandle",
        "HtTable" => "TableHandle",
        _ if PUBLIC.contains(&kind) => &kind[2..],
        _ => kind,
    }
}

fn parameters(function: &str, list: &str, is_callback: bool) -> String {
    let all: Vec<_> = list.split(',').filter(|it| *it != "void").map(declaration).collect();
    let parameter = |(index, (kind, name)): (usize, &(String, &str))| {
        let is_list = all.get(index + 1).is_some_and(|next| next.1 == "room");
        let kind = match (kind.strip_suffix('*'), kind.starts_with("const")) {
            _ if kind == "bool" => "[MarshalAs(UnmanagedType.I1)] bool".into(),
            // A `SafeHandle` frees its object when it can no longer be passed itself.
            (None, _) if function.ends_with("_free") && kind != "HtBytes" => "IntPtr".into(),
            (None, _) => value(kind).into(),
            (Some("void" | "constchar"), _) => "IntPtr".into(),
            (Some("constchar*"), _) => "out IntPtr".into(),
            (Some(item), true) if is_callback => format!("ref {}", value(&item[5..])),
            (Some(item), true) => format!("{}[]", value(&item[5..])),
            (Some(item), false) if is_list => format!("[Out] {}[]", value(item)),
            (Some(item), false) => format!("out {}", value(item)),
        };
        format!("{kind} @{name}")
    };
    all.iter().enumerate().map(parameter).collect::<Vec<_>>().join(", ")
}

/// The C# for a statement that defines a struct.
fn structure(statement: &str) -> Option<String> {
    let (name, body) = statement.strip_prefix("typedef struct ")?.split_once(" {")?;
    let field = |text| {
        let (kind, name) = declaration(text);
        format!("    public {} @{name};\n", if kind == "bool" { "byte" } else { value(&kind) })
    };
    let fields: String = body.split(';').filter(|it| !it.contains('}')).map(field).collect();
    (!PUBLIC.contains(&name)).then(|| format!("internal struct {name}\n{{\n{fields}}}"))
}

/// The C# for a statement that declares a function or a type of callback.
fn function(statement: &str) -> Option<String> {
    let (head, list) = statement.strip_suffix(')')?.rsplit_once('(')?;
    let is_callback = head.starts_with("typedef");
    let head = head.trim_start_matches("typedef").replace("(*", " ").replace(')', "");
    let (kind, name) = declaration(&head);
    let (attribute, keywords) = match is_callback {
        true => ("UnmanagedFunctionPointer(CallingConvention.Cdecl)", "delegate"),
        false => {
            ("DllImport(Library, CallingConvention = CallingConvention.Cdecl)", "static extern")
        }
    };
    let marshal = if kind == "bool" { " [return: MarshalAs(UnmanagedType.I1)]" } else { "" };
    let (kind, parameters) = (value(&kind), parameters(name, list, is_callback));
    Some(format!("[{attribute}]{marshal}\ninternal {keywords} {kind} {name}({parameters});"))
}

pub(crate) fn of(header: &str) -> String {
    let is_code = |line: &&str| {
        !["//", "#", "extern \"C\"", "}  //"].iter().any(|start| line.trim().starts_with(start))
    };
    let mut statements = vec![String::new()];
    for line in header.lines().filter(is_code) {
        *statements.last_mut().unwrap() += &format!("{} ", line.trim());
        // A statement's last line is not indented, or closes its parameters.
        if line.ends_with(");") || (line.ends_with(';') && !line.starts_with(' ')) {
            statements.push(String::new());
        }
    }
    let statements = statements.iter().map(|it| it.trim().trim_end_matches(';'));
    let members: Vec<_> =
        statements.filter_map(|it| structure(it).or_else(|| function(it))).collect();
    let members: String = members
        .join("\n\n")
        .lines()
        .map(|line| format!("        {line}").trim_end().to_owned() + "\n")
        .collect();
    format!(
        "using System;\nusing System.Runtime.InteropServices;\n\n\
         #pragma warning disable 649 // The library fills the structs in.\n\
         namespace Holdthreat\n{{\n    internal static partial class Native\n    {{\n{members}    }}\n}}\n"
    )
}
