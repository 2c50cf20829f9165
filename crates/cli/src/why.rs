//! The `why` command: explains one unit's AI decisions at one moment.

use std::io::Write;

use holdthreat_replay::scene::{Mark, Triage, Unit};
use holdthreat_replay::why::{self, Why};

use crate::failure::Failure;
use crate::output::{self, printable};
use crate::{args, recordings};

pub(crate) fn why(args: &args::Why, out: &mut impl Write) -> Result<(), Failure> {
    let path = &args.source.encounter;
    let is_recorded = recordings::names_recording(&args.source, args.seed)?;
    let found = if is_recorded {
        why::why(recordings::open(path)?, &args.unit, args.at)
    } else {
        // Go through a recording, as the viewer does, so that the two cannot disagree.
        let mut recording = Vec::new();
        holdthreat_lab::record(
            &args.source.load()?,
            args.seed.unwrap_or(1),
            "",
            args.at,
            &mut recording,
        )?;
        why::why(recording.as_slice(), &args.unit, args.at)
    };
    let why = found.map_err(|error| Failure::reading(path, error))?.map_err(|present| {
        Failure::Refused(printable(&format!(
            "there is no unit `{}` at that time; there are: {}",
            args.unit,
            if present.is_empty() { "none".into() } else { present.join(", ") }
        )))
    })?;
    if why.ms < args.at {
        let what = if is_recorded { "recording" } else { "fight" };
        output::warn(format_args!("the {what} ends at {:.2} s", seconds(why.ms)));
    }
    if args.format.json {
        return output::json(out, &why);
    }
    text(&why)
        .iter()
        .flat_map(|part| part.split('\n'))
        .try_for_each(|line| Ok(writeln!(out, "{}", printable(line))?))
}

fn text(Why { name, ms, unit, mind }: &Why) -> Vec<String> {
    let casting = unit.cast.as_ref().map(|cast| {
        let on = cast.target.as_ref().map(|target| format!(" on {target}")).unwrap_or_default();
        format!(", casting {}{on} until {:.1} s", cast.ability, seconds(cast.ends_ms))
    });
    let mut lines = vec![format!(
        "{name} at {:.2} s: {} of {} health{}",
        seconds(*ms),
        unit.health,
        unit.max_health,
        casting.unwrap_or_default()
    )];
    for section in mind.sections() {
        lines.push(format!("\n{}", section.title));
        for line in &section.lines {
            let mark = match line.mark {
                Mark::Plain => ' ',
                Mark::Ran => '>',
                Mark::Skipped => 'x',
                Mark::Hurt => '-',
                Mark::Healed => '+',
            };
            lines.push(format!("  {mark} {}", line.text));
            lines.extend((!line.note.is_empty()).then(|| format!("      {}", line.note)));
        }
    }
    lines.extend(
        threat(unit)
            .into_iter()
            .chain(mind.triage.as_ref().map(triage))
            .map(|table| format!("\n{table}")),
    );
    lines
}

fn threat(unit: &Unit) -> Option<String> {
    let mut entries = unit.threat.clone();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    let target_threat = entries
        .iter()
        .find(|entry| Some(&entry.0) == unit.target.as_ref())
        .map(|entry| entry.1)
        .filter(|&target_threat| target_threat > 0);
    let rows = entries.iter().map(|(name, threat, meter)| {
        let share = target_threat.map_or("-".into(), |target_threat| {
            format!("{:.0}%", 100.0 * *threat as f64 / target_threat as f64)
        });
        let meter = meter
            .filter(|_| unit.target.as_ref() != Some(name))
            .map_or("-".into(), |percent| format!("{percent}%"));
        vec![name.to_string(), threat.to_string(), share, meter]
    });
    let header = ["attacker", "threat", "% of the target's", "% of what would pull"];
    (!entries.is_empty()).then(|| output::table(header.map(String::from).into(), 1, rows))
}

fn triage(triage: &Triage) -> String {
    let header =
        ["triage now".to_string()].into_iter().chain(triage.heals.iter().map(ToString::to_string));
    let rows = triage.scores.iter().map(|(ally, scores)| {
        [ally.to_string()]
            .into_iter()
            .chain(scores.iter().map(|score| format!("{score:.3}")))
            .collect()
    });
    let note = format!(
        "A heal must score above {}. Heals on their way count as landed.",
        triage.threshold
    );
    format!("{}\n{note}", output::table(header.collect(), 1, rows))
}

fn seconds(time: i64) -> f64 {
    time as f64 / 1000.0
}
