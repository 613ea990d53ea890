"""Windows of format 1, which older folders were trained on: cut as text, and tokenised again."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from unshuffle.models.kim2022.batches import Batch, pack
from unshuffle.models.kim2022.people import Mention
from unshuffle.models.kim2022.windows import LETTERS_A_TOKEN, MAIN, OTHER, Lengths

_TOKENS_A_BATCH = 2048  # 8-bit networks round by the batch, so their answers depend on this


@dataclass(frozen=True)
class TextWindows:
    tokenizer: Tokenizer
    lengths: Lengths

    @property
    def windows_a_batch(self) -> int:
        longest = max(self.lengths.mention, self.lengths.edge, 2 * self.lengths.boundary)
        return max(1, _TOKENS_A_BATCH // longest)

    def of(self, chapters: Sequence[str], mentions: Sequence[Mention]) -> "_BookWindows":
        return _BookWindows(self, chapters, mentions)

    def pack(self, windows: Sequence[str | tuple[str, str]]) -> Batch:
        return pack(self.tokenizer.encode_batch(list(windows)))

    def head(self, text: str, tokens: int) -> str:
        text = text[: tokens * LETTERS_A_TOKEN]
        spans = self.tokenizer.encode(text, add_special_tokens=False).offsets
        return text[: spans[tokens - 1][1]] if len(spans) > tokens else text

    def tail(self, text: str, tokens: int) -> str:
        text = text[-tokens * LETTERS_A_TOKEN :]
        spans = self.tokenizer.encode(text, add_special_tokens=False).offsets
        return text[spans[-tokens][0] :] if len(spans) > tokens else text


class _BookWindows:
    def __init__(
        self, windows: TextWindows, chapters: Sequence[str], mentions: Sequence[Mention]
    ) -> None:
        self._windows, self._chapters, self._mentions = windows, chapters, mentions
        self._tails = [windows.tail(text, windows.lengths.boundary) for text in chapters]
        self._heads = [windows.head(text, windows.lengths.boundary) for text in chapters]

    def window(self, classifier: str, a: int, b: int) -> str | tuple[str, str]:
        windows = self._windows
        match classifier:
            case "first":
                return windows.head(self._chapters[a], windows.lengths.edge)
            case "last":
                return windows.tail(self._chapters[a], windows.lengths.edge)
            case "boundary":
                return self._tails[a], self._heads[b]
        centre, half = self._mentions[a], windows.lengths.mention // 2
        reach = windows.lengths.mention * LETTERS_A_TOKEN
        left = self._masked(a, max(0, centre.start - reach), centre.start, -1)
        right = self._masked(a, centre.end, centre.end + reach, 1)
        return windows.tail(left, half) + MAIN + windows.head(right, half)

    def _masked(self, index: int, start: int, end: int, step: int) -> str:
        mentions, centre = self._mentions, self._mentions[index]
        inside, near = [], index + step
        while 0 <= near < len(mentions) and mentions[near].chapter == centre.chapter:
            if mentions[near].start < start or mentions[near].end > end:
                break
            inside.append(mentions[near])
            near += step
        text, parts = self._chapters[centre.chapter], []
        for mention in sorted(inside):
            mark = MAIN if mention.person == centre.person else OTHER
            parts += [text[start : mention.start], mark]
            start = mention.end
        return "".join([*parts, text[start:end]])
