//! Checks that a test can expect any field of any event, and only with a value that it could have.

use holdthreat_content::scenario;
use holdthreat_engine::EventKind;

#[test]
fn every_field_of_every_event_can_be_given_some_value() {
    let content =
        "rules.host_effects = ['h']\nauras.a = {}\narena.doors.d = {}\nteams.t.members = ['u']
            abilities.b.effects = [{ say = 'hi' }]
            units.u = { health = 1, phases = ['p'] }";
    let values = [
        "1",
        "true",
        "'1s'",
        "'u'",
        "'a'",
        "'b'",
        "'d'",
        "'h'",
        "'p'",
        "'t'",
        "'hi'",
        "'mana'",
        "'physical'",
    ];
    let words = EventKind::vocabulary().into_iter().map(|(_, words)| format!("'{}'", words[0].0));
    let values: Vec<_> = values.map(String::from).into_iter().chain(words).collect();
    for (event, _, fields) in EventKind::CATALOGUE {
        for (field, _) in fields.iter().filter(|field| !["point", "area"].contains(&field.0)) {
            let is_read = |value: &String| {
                let test = format!(
                    "{content}\n[[test]]\nname = 'it'\nexpect = [{{ event = '{event}', {field} = {value} }}]"
                );
                scenario::from_toml("it", &test).is_ok()
            };
            assert!(values.iter().any(is_read), "{field} of {event}");
        }
    }
}

#[test]
fn a_value_of_the_wrong_sort_is_refused() {
    for (fields, message) in [
        ("event = 'died', unit = 'archer'", "`archer#1`"),
        ("event = 'died', unit = 'none'", "`unit` is never `none`"),
        ("event = 'damage', source = 'axe'", "no unit in this test is called `axe`"),
        ("event = 'damage', by = 'warchief'", "`by` is never `warchief`"),
        ("event = 'calmed', why = 'cancelled'", "`why` is never `cancelled`"),
        ("event = 'damage', amount = 'tank'", "tank"),
        ("event = 'damage', critical = 1", "true"),
    ] {
        let test = format!(
            "include = ['warchief']\n[[test]]\nname = 'it'\nexpect = [{{ {fields}, count = 0 }}]"
        );
        let errors = scenario::from_toml("it", &test).map(drop).unwrap_err().to_string();
        assert!(errors.contains(message), "{errors}");
    }
}
