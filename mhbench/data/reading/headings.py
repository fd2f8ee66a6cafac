"""What the headings of a table of results say."""

import re
from collections.abc import Iterable

import pandas as pd

RUN = (
    r"(run|seed|trial|fold|rep(eat|licate)?)s?( no| id| number)?"
    r"|(运行|实验)(次数|序号|编号)|次数|运行"
)
KEYS = {
    "method": r"(method|algo(rithm)?|optimi[sz]er|model|classifier)s?( name)?"
    r"|(方法|算法|模型)(名称?)?",
    "dataset": r"(data( ?set)?|problem|(test )?func(tion)?|benchmark|instance)s?( name| no| id)?"
    r"|(数据集|(测试)?函数|问题)(名称?|编号)?",
    "run": rf"{RUN}|no|id|index|#|序号|编号",
}
"""The headers by which a column is known to say what a row is."""
SCORE = re.compile(
    r"(?<![a-z])(r\^?[2²]|r.?squared?|acc|accuracy|au(c|roc|prc)|f1|f.?(score|measure)|recall"
    r"|precision|sensitivity|specificity|kappa|mcc|g.?mean|nse|kge|psnr|ssim|m?iou|dice|jaccard"
    r"|map|nmi|ari|silhouette|hv|hypervolume|t[pn]r|[pn]pv|vaf|rpd|skill|willmott|success.rate"
    r"|corr(elation)?|pearson|spearman|explained.variance)(?![a-z\d])|^((train|test).)?r$"
    "|准确率|正确率|精确率|召回率|查[准全]率|灵敏度|特异[度性]|决定系数|拟合优度|相关系数"
    "|识别率|成功率|交并比|超体积|纳什|轮廓系数"
)
ERROR = re.compile(
    r"error|loss|converg|\bsolution|optimi[sz]ation.(precision|accuracy)|误差|损失"
    r"|(?<![a-z])(std|sd|var|dev(iation)?|rank)\.?(,|$)|方差|标准差|排名"
)
"""With these, even a score is better when it is lower."""


def is_score(name: str) -> bool:
    """Whether higher is better. A search's precision is its distance from the optimum.

    >>> is_score("Test precision"), is_score("Convergence precision")
    (True, False)
    """
    return bool(SCORE.search(name.lower())) and not ERROR.search(name.lower())


def says(text: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, text.casefold().replace("_", " ").rstrip(".")))


def is_among(name: str | None, labels: Iterable[str]) -> bool:
    return (name or "").casefold() in map(str.casefold, labels)


def key_of(column: str) -> str | None:
    return next((key for key, pattern in KEYS.items() if says(column, pattern)), None)


def keys_of(table: pd.DataFrame) -> dict[str, str]:
    """The first column with each key's header. A first column may also be known by its cells."""
    keys = {key: column for column in reversed(table.columns) if (key := key_of(column))}
    first = table.iloc[:, 0]
    if first.name not in keys.values():
        if not pd.api.types.is_numeric_dtype(first):
            keys.setdefault("dataset", first.name)
        elif len(first) > 2 and first.iloc[0] in (0, 1) and (first.diff().iloc[1:] == 1).all():
            keys.setdefault("run", first.name)
    return keys


def labels_of(column: pd.Series) -> pd.Series:
    """As text. A blank repeats the label above, as under a merged cell."""
    filled = column.ffill().fillna("")
    return filled.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell))
