"""The methods that learn classes and clusters, and keep what they find as a field."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from phrasemine.api import options
from phrasemine.api.base import IndexBase, source_of
from phrasemine.api.command import command, pm
from phrasemine.api.options import Option
from phrasemine.runtime.checks import check_at_least, check_if_given, listed
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.runtime.types import FilePath, MeaningChoice, Names, Query, Source
from phrasemine.store.field_names import key_of

if TYPE_CHECKING:
    pass


class Learning(IndexBase):
    @command(
        weight=Option("what the cells hold", "tf|binary|tfidf"),
        min_docs=Option("the fewest documents that make a column", "N", int),
        stems=Option("take words with the same stem as one"),
        function_words=options.COUNT_FUNCTION_WORDS,
    )
    def matrix(
        self,
        query: Query = "*",
        *,
        weight: str = "tf",
        max_words: int = 1,
        min_docs: int = 1,
        stems: bool = False,
        function_words: bool = True,
    ) -> pm.Matrix:
        """Give a sparse matrix of documents by words and phrases, with the names of both.

        Returns:
            The sparse values, with the ids of its rows and the features of its columns.

        Example:
            >>> index.matrix("year:1863", min_docs=20).values.shape
            (56, 25)
        """
        from phrasemine.analyses.features.matrix import matrix
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.vectors.columns import columns_of

        check_at_least(1, max_words=max_words, min_docs=min_docs)
        snapshot = self._snapshot
        columns = columns_of(snapshot, max_words, stems=stems, function_words=function_words)
        return matrix(snapshot, nonempty_slice(snapshot, query).docs, columns, weight, min_docs)

    @command(
        label=Option("the field of labels; a list field allows several", "FIELD"),
        train=Option("learn from these (default: all with a label)", "QUERY"),
        apply=Option("label these (default: all the others)", "QUERY"),
        method=Option(
            "auto, svm, nb-svm, kernel-svm, rocchio, nb, bernoulli, knn or perceptron", "NAME"
        ),
        max_words=Option("the longest phrase to use (default: chosen)", "N", int),
        cost=Option("an SVM's C; the lower, the softer its margin", "C", float),
        table=Option("what to give", "documents|scores|confusion|phrases"),
        save_model=Option("write the model here, for predict", "FILE"),
        force=options.REPLACE_FIELD,
        k=Option("how many rows (default: all, or 10 phrases a label)", "N", int),
    )
    def classify(
        self,
        *,
        label: str,
        train: Query | None = None,
        apply: Query | None = None,
        method: str = "auto",
        max_words: int | None = None,
        cost: float | None = None,
        meaning: MeaningChoice = "builtin",
        table: str = "documents",
        save_model: FilePath | None = None,
        save: str | None = None,
        force: bool = False,
        k: int | None = None,
    ) -> pm.Table:
        """Learn a field's labels from one slice, and give them to another.

        Returns:
            The table that `table=` names. That of documents has id, label, score and phrases,
            and actual if some have a label.

        Example:
            >>> index.classify(label="party", train="year:[1977 TO 1984]", k=1).columns
            ['id', 'label', 'score', 'phrases', 'actual']
        """
        from phrasemine.analyses.classes.by_meaning import check_storable
        from phrasemine.analyses.classes.classify import TABLES, classified
        from phrasemine.store.models import check_replaceable

        check_if_given(1, k=k, max_words=max_words)
        if table not in TABLES:
            raise unknown("table", table, TABLES)
        if save_model is not None:
            check_storable(meaning)
            check_replaceable(save_model)
        if save is not None and key_of(save) == key_of(label):
            raise PhrasemineError("Saving there would replace your own labels. Name another field.")
        keep = self._field_saver(save, force)
        settings = (method, max_words, cost, meaning)
        found = classified(self._snapshot, label, train, apply, table, *settings)
        answer = found.answer(table, k)
        if save_model is not None:
            found.detached().save(save_model)
        keep(lambda: found.documents.select("id", "label"))
        return pm.Table._of(answer)

    @command(
        clusters=Option("how many (default: suggested)", "N", int),
        method=Option("how to group", "kmeans|hierarchical"),
        seed=Option("another number gives another start", "N", int),
        assignments=Option("list every document's cluster"),
        force=options.REPLACE_FIELD,
        k=Option("phrases for each cluster (5), or rows of `assignments=` (all)", "N", int),
    )
    def cluster(
        self,
        query: Query = "*",
        *,
        clusters: int | None = None,
        method: str = "kmeans",
        meaning: MeaningChoice = "builtin",
        seed: int = 0,
        assignments: bool = False,
        save: str | None = None,
        force: bool = False,
        k: int | None = None,
    ) -> pm.Table:
        """Group a slice's documents by what they say, and name each group by its phrases.

        Returns:
            The columns cluster, docs, share, phrases, typical and opening. With
            `assignments=True`, id, cluster and score.

        Example:
            >>> len(index.cluster("year:>2000", clusters=3))
            3
        """
        from phrasemine.analyses.clusters import cluster
        from phrasemine.analyses.clusters.grouping import grouping_of
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.vectors.meaning import meaning_of

        check_if_given(1, k=k, clusters=clusters)
        check_at_least(0, seed=seed)
        snapshot = self._snapshot
        keep = self._field_saver(save, force)
        inside = nonempty_slice(snapshot, query)
        source = meaning_of(meaning, snapshot.language)
        grouping = grouping_of(snapshot, inside.docs, clusters, method, source, seed % 2**32)
        answer = cluster.clusters(snapshot, inside, grouping, clusters, k, assignments=assignments)
        keep(lambda: cluster.assignments_of(snapshot, inside, grouping).select("id", "cluster"))
        return pm.Table._of(answer)


@command(model=Option("a model that classify saved", "FILE"))
def predict(
    source: Source | None = None,
    *,
    texts: Iterable[str] | None = None,
    model: FilePath,
    text: Names = None,
    id: str | None = None,
    read_as: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    skip_errors: bool = False,
) -> pm.Table:
    """Label new documents with a model that classify saved.

    Returns:
        The columns id, label and score.

    Example:
        >>> _ = index.classify(label="party", train="year:[1977 TO 1984]", save_model="party.model")
        >>> pm.predict(texts=["Cut taxes and spending."], model="party.model")["label"].item()
        'Republican'
    """
    from phrasemine.analyses.classes import predict
    from phrasemine.analyses.classes.classifier import classifier_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import ReadOptions

    mined = ["text"] if texts is not None else list(listed(text))
    asked = Schema(mined, id, None, skip_errors=skip_errors)
    reading = ReadOptions(read_as, header, encoding)
    return pm.Table._of(
        predict.predict(classifier_of(model), source_of(source, texts), asked, reading)
    )
