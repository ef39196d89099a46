def test_a_tag_is_looked_up_in_any_case(cli):
    assert cli("tags vbz aux").out == (
        "VBZ  penn  verb, present, third person singular  it *sinks*\n"
        "AUX  upos  auxiliary verb or copula              it *has* rained\n"
    )
    assert "opening bracket" in cli("tags -- -LRB-").out


def test_a_tag_in_several_sets_is_shown_for_each(cli):
    assert [line.split()[1] for line in cli("tags SYM").out.splitlines()] == ["upos", "penn"]


def test_a_whole_set_is_listed(cli):
    counts = [cli(f"tags --tagset {name}").out.count("\n") for name in ("upos", "universal12")]
    assert counts == [17, 12]


def test_an_unknown_tag(cli):
    status, out, err = cli("tags NN QQ")
    assert (status, out) == (1, "") and "no tag 'QQ'" in err
