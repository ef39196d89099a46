"""Points out passives and wordy phrases in Markdown, HTML, XML or text, as FILE:LINE: advice."""

import argparse
import sys

import wordclass

RULES = {
    '[lemma="be"] [upos="ADV|PART"]* [xpos="VBN"]': "passive: say who does it",
    '[lemma="make|take|perform"] [upos="DET"] [word=".*(tion|sion|ment)"]': "use the verb itself",
    '"very|really"%c [upos="ADJ"]': "find a stronger adjective",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("files", nargs="+", help="files, or folders of them")
arguments = parser.parse_args()

try:
    tagger = wordclass.load()
    for path in arguments.files:
        sentences = list(tagger.tag_sentences(wordclass.read(path)))
        found = [
            (match.sentence.document, match.line or 0, match.text, advice)
            for pattern, advice in RULES.items()
            for match in wordclass.find(pattern, sentences)
        ]
        for name, line, text, advice in sorted(found):
            print(f"{name}:{line}: {' '.join(text.split())}: {advice}")
except wordclass.Error as error:
    sys.exit(str(error))
