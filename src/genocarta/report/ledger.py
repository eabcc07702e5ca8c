"""What a report says of the samples and loci read."""

from genocarta.quality.ledger import LocusLedger, SampleLedger
from genocarta.report.sections import Section, Table
from genocarta.runtime import phrases

_SAMPLES_SHOWN = 500


def used_text(samples: SampleLedger, loci: LocusLedger | None) -> str:
    used = f"{samples.used:,} of {phrases.counted(samples.read, 'sample')}"
    if samples.placed and not samples.used:  # They were placed on a saved map.
        used = f"{samples.placed:,} of {phrases.counted(samples.read, 'sample')}"
    elif samples.placed:
        used += f" ({samples.placed:,} more placed afterwards)"
    if loci is None:
        return used
    reasons = "; ".join(f"{count:,} {reason}" for reason, count in loci.set_aside.items())
    return (
        f"{used} and {loci.used:,} of {phrases.loci(loci.read)}{f' (set aside: {reasons})' * bool(reasons)}"
    )


def ledger_section(samples: SampleLedger, loci: LocusLedger | None, notes: tuple[str, ...]) -> Section:
    fates = {
        "Read": samples.read,
        "Used": samples.used,
        "Placed afterwards": samples.placed,
        "Set aside": samples.set_aside,
    }
    tables = [Table("Samples", {"Fate": list(fates), "Samples": [f"{count:,}" for count in fates.values()]})]
    if loci is not None:
        fates = {"Read": loci.read, "Used": loci.used}
        fates |= {f"Set aside: {reason}": count for reason, count in loci.set_aside.items()}
        tables.append(
            Table("Loci", {"Fate": list(fates), "Loci": [f"{count:,}" for count in fates.values()]})
        )
    if rows := [row for row, reason in enumerate(samples.reasons) if reason]:
        shown = rows[:_SAMPLES_SHOWN]
        rest = (
            f" (the first {len(shown)} of {len(rows):,}; samples.tsv has all)"
            if len(rows) > len(shown)
            else ""
        )
        columns = {"Sample": samples.ids, "Status": samples.status, "Reason": samples.reasons}
        cells = {heading: [column[row] for row in shown] for heading, column in columns.items()}
        tables.append(Table(f"Samples treated differently{rest}", cells))
    return Section("Samples and loci", [f"Used {used_text(samples, loci)}.", *notes], tables=tables)
