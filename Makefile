# Each target sets up what it needs, inside this folder. docs/installing.md describes them.

PYTHON ?= python3

DEV := .venv
DEMO := .venv-demo
OTHER := .venv-other
NATIVE := src/wordclass/native
BUILD_INPUTS := pyproject.toml setup.py $(wildcard $(NATIVE)/*.c $(NATIVE)/*.h)
NATIVE_TESTS := engine/test_bindings engine/test_features engine/test_parity engine/test_strings \
    formats/test_grid formats/test_templates morphology/test_dictionary morphology/test_predicting \
    search/test_matching spans/test_finding_spans text/test_sentence_ends text/test_tokenizer
IN_DEV := PATH="$(CURDIR)/$(DEV)/bin:$$PATH"

.PHONY: demo test lint test-install test-python test-arm test-sanitized fuzz clean
.NOTPARALLEL: # both environments build the extension in the same place

demo: $(DEMO)/.installed
	@printf '%s\n' \
	    "Time flies like an arrow. Dr. Okafor didn't book the 9:40 train, so she read a book." \
	    "Can you email the well-known ones to kim@example.org?" | $(DEMO)/bin/wordclass tag
	@$(DEMO)/bin/wordclass info | grep '^engine:'
	@echo 'Tag your own text: $(DEMO)/bin/wordclass tag FILE'

test: lint
	$(IN_DEV) $(DEV)/bin/pytest

lint: $(DEV)/.installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports

test-install: $(DEV)/.installed
	$(DEV)/bin/pytest -m install tests/install

# The tests of tagging, which need no PyTorch, on the package as a user of $(PYTHON) gets it.
test-python:
	$(PYTHON) -m venv --clear $(OTHER)
	WORDCLASS_REQUIRE_C=1 $(OTHER)/bin/pip install --quiet --no-compile . \
	    $$(grep -E '^(pytest|hypothesis|nltk|pandas|pyarrow)==' requirements-dev.txt)
	$(OTHER)/bin/pytest tests/test_tagger.py tests/test_english.py tests/formats tests/cli \
	    $(addprefix tests/text/test_,lexicon.py rules.py wraps.py) tests/released \
	    -k 'not (spacy or checkpoint or trained_on or validator)'

test-arm: $(DEV)/.installed
	$(IN_DEV) tests/engine/arm/run

# The tests of the C code, and a short fuzz of what reads users' text.
test-sanitized: $(DEV)/.atheris
	$(IN_DEV) fuzz/sanitized pytest --capture=sys $(NATIVE_TESTS:%=tests/%.py)
	$(IN_DEV) fuzz/run 20 corpora raw_text

fuzz: $(DEV)/.atheris
	$(IN_DEV) fuzz/run

$(DEV)/.atheris: $(DEV)/.installed
	$(DEV)/bin/pip install --quiet atheris
	@touch $@

clean:
	rm -rf $(DEV) $(DEMO) $(OTHER) build dist wheelhouse src/*.egg-info $(NATIVE)/*.so .*_cache .hypothesis

$(DEV)/bin/pip $(DEMO)/bin/pip: %/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	    { echo 'wordclass needs Python 3.11 or later. Name one: make PYTHON=python3.12' >&2; exit 1; }
	$(PYTHON) -m venv $*

# PyTorch goes first, so that no other package chooses its version.
$(DEV)/.requirements: requirements-dev.txt | $(DEV)/bin/pip
	$(DEV)/bin/pip install --quiet $$(grep '^torch==' $<)
	$(DEV)/bin/pip install --quiet --requirement $<
	@touch $@

# The demo may fall back on NumPy. A developer must see the compiler's errors.
$(DEV)/.installed: export WORDCLASS_REQUIRE_C = 1
$(DEV)/.installed: $(DEV)/.requirements
$(DEV)/.installed $(DEMO)/.installed: %/.installed: $(BUILD_INPUTS) | %/bin/pip
	@rm -f $@ $(NATIVE)/*.so
	$*/bin/pip install --quiet --editable .
	@touch $@
