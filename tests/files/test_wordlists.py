import pytest

from yomifuda import InputError, OptionError
from yomifuda.files.wordlists import load_terms, load_words

TERMS = {"WebAssembly": ["wasm", "WASM"], "内釜": []}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.csv", "\ufeffterm,aliases\r\nWebAssembly,wasm | WASM\r\n\r\n内釜\r\n"),
        ("terms.txt", "Term, Aliases\nWebAssembly,wasm|WASM\n内釜,\n"),
        ("terms.csv", "WebAssembly,wasm\n内釜,\nWebAssembly,WASM\n"),
    ],
)
def test_a_table_of_terms(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert load_terms(tmp_path / name) == TERMS


def test_one_word_a_line(tmp_path):
    (tmp_path / "words").write_bytes('\ufeffterm\r\n\r\n 商品 \n"Hello, World'.encode())
    assert load_words(tmp_path / "words", "stopwords") == ["term", "商品", '"Hello, World']


def test_python_values():
    assert load_terms({"WebAssembly": ("wasm", "WASM"), "内釜": None}) == TERMS
    assert load_terms({"WebAssembly": "wasm"}) == {"WebAssembly": ["wasm"]}
    assert load_terms(["内釜"]) == {"内釜": []}
    with pytest.raises(OptionError, match="stopwords must hold strings"):
        load_words([1], "stopwords")


def test_aliases_in_further_cells_are_not_dropped_silently(tmp_path):
    (tmp_path / "terms.csv").write_text("term,aliases\na,b,c\n")
    with pytest.raises(InputError, match="line 2"):
        load_terms(tmp_path / "terms.csv")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16", "euc-jp"])
def test_lists_in_any_encoding(tmp_path, encoding):
    (tmp_path / "words.txt").write_bytes("商品\r\n購入\r\n".encode(encoding))
    (tmp_path / "terms.txt").write_bytes("term\taliases\nバッテリー\t電池|充電池\n".encode(encoding))
    assert load_words(tmp_path / "words.txt", "stopwords") == ["商品", "購入"]
    assert load_terms(tmp_path / "terms.txt") == {"バッテリー": ["電池", "充電池"]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.jsonl", '{"term": "WebAssembly", "aliases": ["wasm", "WASM"]}\n{"term": "内釜"}'),
        ("terms.csv", "用語集;\n;\naliases;term\nwasm|WASM;WebAssembly\n;内釜\n"),
    ],
)
def test_terms_go_through_the_same_readers(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert load_terms(tmp_path / name) == TERMS


def test_a_guessed_encoding_is_named(tmp_path, caplog):
    (tmp_path / "words.txt").write_bytes("商品\n購入\n".encode("cp932"))
    load_words(tmp_path / "words.txt", "stopwords")
    assert caplog.text.count("as cp932") == 1


def test_spellings_with_no_term_are_refused(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,aliases\n,wasm|WASM\n", "utf-8")
    with pytest.raises(InputError, match="belong to no term"):
        load_terms(path)
