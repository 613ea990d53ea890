"""Manifests of format 1, which left to the code what format 2 writes down. Never retune these."""

from typing import Any

_KINDS = {"passage": "listwise", "blend": "ensemble"}
_MOST_LISTWISE_PIECES = 48
_SETTINGS: dict[str, dict[str, Any]] = {
    "book": {
        "function_words": 250,
        "ending_buckets": 1024,
        "name_share": 0.85,
        "common_words": 1500,
        "most_holders": 12,
        "mention_reach": 9,
        "stretch": 16,
        "stretch_reach": 3,
        "context_words": 3000,
        "holder_bands": [2, 3, 5, 10],
        "break_width": 48,
        "edge_widths": [30, 120, 450, 1600],
        "scene_width": 450,
        "phrase_lengths": [2, 4],
        "most_phrase_holders": 3,
        "position_words": 4500,
        "position_width": 400,
        "break_reading_weight": 0.5,
        "scene_words": 10_000,
        "fades": [50, 200, 800],
        "fades_read": 3,
        "name_fades": [100, 400],
        "ridges": [0.15, 0.6],
        "runs": {"longest": 16, "most": 120, "before_weight": 2.0},
    },
    "passage": {
        "most_tokens_a_piece": 96,
        "fewest_tokens_a_piece": 40,
        "tokens_a_set": 512,
        "start_share": 0.65,
        "most_pieces": _MOST_LISTWISE_PIECES,
        "window": 12,
    },
}


def upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    kind = stored["kind"]
    manifest = {**stored, "kind": _KINDS.get(kind, kind), "settings": _SETTINGS.get(kind, {})}
    if kind == "blend":
        manifest["mixes"] = {unit: _blend(unit) for unit in manifest.pop("scalings")}
    return manifest


def _blend(unit: str) -> list[dict[str, Any]]:
    weights = {"passage": 1.0} if unit == "sentence" else {"passage": 0.7, "book": 0.5}
    return [{"weights": weights, "up_to": _MOST_LISTWISE_PIECES}, {"weights": {"book": 1.0}}]
