import json
import random

import pytest

COMMON = ["the", "a", "and", "was", "to", "of", "it", "she", "said", "went", "by", "then"]


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    """A data folder of made-up texts, in which neighbouring pieces share made-up words."""
    folder, draw = tmp_path_factory.mktemp("data"), random.Random(0)

    def pieces(count, sentences):
        rare = ["".join(draw.choices("bdfgklmnoaeiu", k=7)) for _ in range(20 * count + 20)]

        def sentence(piece):
            near = rare[20 * piece : 20 * piece + 40]
            words = [*draw.choices(COMMON, k=6), *draw.choices(near, k=3)]
            return f"{draw.choice(near[::20]).title()} {' '.join(draw.sample(words, 9))}."

        return [" ".join(sentence(piece) for _ in range(sentences)) for piece in range(count)]

    sets = {
        "novels": [{"author": f"Author {n}", "chapters": pieces(6, 20)} for n in range(6)],
        "articles": [{"paragraphs": pieces(14, 4)} for _ in range(4)],
        "abstracts": [{"abstract": pieces(1, 4)[0]} for _ in range(8)],
    }
    for name, rows in sets.items():
        (folder / name).mkdir()
        lines = (json.dumps({"id": number, **row}) + "\n" for number, row in enumerate(rows))
        (folder / name / "train.jsonl").write_text("".join(lines))
    return folder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    import transformers

    folder, letters = tmp_path_factory.mktemp("encoder"), "▁.abcdefghijklmnopqrstuvwxyz"
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *letters, "▁der", "▁the", "<mask>"]
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=3, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.XLMRobertaTokenizer(vocab=[(t, -3.0) for t in tokens]).save_pretrained(folder)
    return str(folder)
