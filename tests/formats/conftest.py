import pytest

from wordclass import formats


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as a file, exactly."""

    def save(content, name="corpus"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def parsed(saved):
    return lambda content, format, **options: list(formats.read(saved(content), format, **options))


@pytest.fixture
def pairs(parsed):
    """Each sentence of some text as "word TAG|word TAG"."""

    def read(content, format, **options):
        sentences = parsed(content, format, **options)
        return ["|".join(f"{t.text} {t.xpos}" for t in sentence) for sentence in sentences]

    return read


@pytest.fixture
def written(tmp_path):
    def write(sentences, format, **options):
        formats.write(sentences, tmp_path / "written", format, **options)
        return (tmp_path / "written").read_bytes().decode()

    return write
