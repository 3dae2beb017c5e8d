"""The arguments that the fit commands share."""

from argparse import ArgumentParser


def add_table_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "table", metavar="TABLE", help="a CSV, TSV, Excel or Stata file, with a row for each sample"
    )
    chosen = "the columns to fit (default: all but identifiers and dates)"
    parser.add_argument("--columns", metavar="A,B", action="append", help=chosen)
    parser.add_argument("--exclude", metavar="A,B", action="append", default=[], help="columns to leave out")
    parser.add_argument("--drop-missing", action="store_true", help="leave out rows that have an empty cell")
    gaps = 'the words that mark a gap, in place of NA, NaN and the like; "" for empty cells alone'
    parser.add_argument("--missing", metavar="WORDS", action="append", help=gaps)
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
