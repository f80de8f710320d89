"""One small word search, and the ways in which people lay one out."""

import string

ROWS = ("OTTERQZ", "XLKWHVB", "JYPMEGD", "FNCKRWQ", "ZXBVOJT", "WOCAESK", "GQDHZPF")
LIST = ["OTTER", "LYNX", "HERO", "SEA COW"]
PACKED = "\n".join(ROWS)
SPACED = "\n".join(map(" ".join, ROWS))


def texts(puzzle):
    return [text for text, _ in puzzle.entries]


def each(template, items, separator="\n"):
    return separator.join(template.format(item, n=n) for n, item in enumerate(items, 1))


def joined(separator):
    return lambda rows: "\n".join(map(separator.join, rows))


def ruled(rows):
    rule = "+---" * len(rows[0]) + "+"
    return rule + "".join(f"\n| {' | '.join(row)} |\n{rule}" for row in rows)


def numbered(rows):
    header = "   " + " ".join(str(n % 10) for n in range(1, len(rows[0]) + 1))
    return header + "\n" + each("{n:>2} {}", map(" ".join, rows))


GRIDS = {
    "packed": joined(""),
    "spaced": joined(" "),
    "wide": joined("   "),
    "tabs": joined("\t"),
    "commas": joined(","),
    "commas and spaces": joined(", "),
    "semicolons": joined(";"),
    "padded": lambda rows: each("{},,,", map(",".join, rows)),
    "quoted": lambda rows: each('"{}"', map('","'.join, rows)),
    "indented": lambda rows: each("    {}  ", map(" ".join, rows)),
    "indented packed": lambda rows: each("\t{}", rows),
    "double spaced": lambda rows: "\n\n".join(map(" ".join, rows)),
    "framed": lambda rows: each("| {} |", map(" ".join, rows)),
    "ruled": ruled,
    "numbered": numbered,
    "lettered": lambda rows: (
        "   " + " ".join(string.ascii_uppercase[: len(rows[0])]) + numbered(rows)[2 + 2 * len(rows[0]) :]
    ),
    "python": lambda rows: each("{}", map(list, rows)),
}
LISTS = {
    "lines": "\n".join,
    "commas": ", ".join,
    "tight commas": ",".join,
    "semicolons": "; ".join,
    "tabs": "\t".join,
    "columns": lambda words: "\n".join("    ".join(words[at : at + 2]) for at in range(0, len(words), 2)),
    "numbered": lambda words: each("{n}. {}", words),
    "numbered in a line": lambda words: each("{n}) {}", words, " "),
    "dashes": lambda words: each("- {}", words),
    "bullets": lambda words: each("• {}", words),
    "boxes": lambda words: each("[ ] {}", words),
    "quoted": lambda words: each("“{}”", words, ", "),
    "contains": lambda words: "Contains: " + ", ".join(words),
    "heading": lambda words: "Words to find:\n\n" + "\n".join(words),
    "bare heading": lambda words: "WORD LIST\n---------\n" + "\n".join(words),
    "counted": lambda words: f"{len(words)}\n" + "\n".join(words),
}
PAGES = {
    "list below": "{grid}\n\n{list}\n",
    "list right below": "{grid}\n{list}",
    "list above": "{list}\n\n{grid}\n",
    "list right above": "{list}\n{grid}\n",
    "title": "River Life\n\n{grid}\n\n{list}\n",
    "banner": "=========\nW O R D   S E A R C H\n=========\n\n{grid}\n\n{list}\n",
    "comment": "# made on a Monday\n{grid}\n\n{list}\n",
    "height": "{height}\n{grid}\n{list}\n",
    "size": "{width}x{height}\n{grid}\n\n{list}\n",
    "worksheet": "Name: ______\nFind the hidden words in the grid.\n\n{grid}\n\n{list}\n\nHave fun!\n",
    "key": "{grid}\n\n{list}\n\nAnswer key:\nOTTER 1,1 E\nLYNX 2,2 S\n",
    "solution": "{grid}\n\n{list}\n\nSolution\n\n{grid}\n",
}
