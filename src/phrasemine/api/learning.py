"""The methods that learn classes and clusters, and keep what they find as a field."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from phrasemine.api import options as opt
from phrasemine.api.base import Opened, source_of
from phrasemine.api.command import public, tabled
from phrasemine.runtime.errors import PhrasemineError, unknown
from phrasemine.store.field_names import key_of

if TYPE_CHECKING:
    import polars as pl

    from phrasemine.analyses.answer import Answer
    from phrasemine.analyses.features.matrix import Matrix


class Learning(Opened):
    @public
    def matrix(
        self,
        query: opt.Slice = "*",
        *,
        weight: opt.Weight = "tf",
        max_words: opt.MaxWords = 1,
        min_docs: opt.ColumnDocs = 1,
        stems: opt.Stems = False,
        function_words: opt.CountFunctionWords = True,
    ) -> Matrix:
        """Give a sparse matrix of documents by words and phrases, with the names of both."""
        from phrasemine.analyses.features.matrix import matrix
        from phrasemine.query.slices import nonempty_slice
        from phrasemine.vectors.columns import columns_of

        opt.check_at_least(1, max_words=max_words, min_docs=min_docs)
        snapshot = self._snapshot
        columns = columns_of(snapshot, max_words, stems=stems, function_words=function_words)
        return matrix(snapshot, nonempty_slice(snapshot, query).docs, columns, weight, min_docs)

    @tabled
    def classify(
        self,
        *,
        label: opt.Label,
        train: opt.Train = None,
        apply: opt.Apply = None,
        method: opt.Classifier = "auto",
        max_words: opt.FeatureWords = None,
        cost: opt.Cost = None,
        table: opt.Table = "documents",
        save_model: opt.SaveModel = None,
        save: opt.Save = None,
        force: opt.ReplaceField = False,
        k: opt.ClassRows = None,
    ) -> Answer:
        """Learn a field's labels from one slice, and give them to another."""
        from phrasemine.analyses.classes.classify import TABLES, classified
        from phrasemine.store.models import check_replaceable

        opt.check_if_given(1, k=k, max_words=max_words)
        if table not in TABLES:
            raise unknown("table", table, TABLES)
        if save_model is not None:
            check_replaceable(save_model)
        if save is not None and key_of(save) == key_of(label):
            raise PhrasemineError("Saving there would replace your own labels. Name another field.")
        keep = self._keeper(save, force)
        found = classified(self._snapshot, label, train, apply, table, method, max_words, cost)
        answer = found.answer(table, k)
        if save_model is not None:
            found.detached().save(save_model)
        keep(lambda: found.documents.select("id", "label"))
        return answer

    @tabled
    def cluster(
        self,
        query: opt.Slice = "*",
        *,
        clusters: opt.Clusters = None,
        method: opt.Clustering = "kmeans",
        seed: opt.Seed = 0,
        assignments: opt.Assignments = False,
        save: opt.Save = None,
        force: opt.ReplaceField = False,
        k: opt.ClusterRows = None,
    ) -> Answer:
        """Group a slice's documents by what they say, and name each group by its phrases."""
        from phrasemine.analyses.clusters import cluster
        from phrasemine.analyses.clusters.grouping import grouping_of
        from phrasemine.query.slices import nonempty_slice

        opt.check_if_given(1, k=k, clusters=clusters)
        opt.check_at_least(0, seed=seed)
        snapshot, keep = self._snapshot, self._keeper(save, force)
        inside = nonempty_slice(snapshot, query)
        grouping = grouping_of(snapshot, inside.docs, clusters, method, seed % 2**32)
        answer = cluster.clusters(snapshot, inside, grouping, clusters, k, assignments=assignments)
        keep(lambda: cluster.assignments_of(snapshot, grouping).select("id", "cluster"))
        return answer


@public
def predict(
    source: Any = None,
    *,
    texts: Iterable[str] | None = None,
    model: opt.ClassModel,
    text: opt.Text = None,
    id: opt.Id = None,
    read_as: opt.ReadAs = None,
    header: opt.Header = None,
    encoding: opt.Encoding = None,
    skip_errors: opt.SkipErrors = False,
) -> pl.DataFrame:
    """Label new documents with a model that classify saved."""
    from phrasemine.analyses.classes import predict
    from phrasemine.analyses.classes.classifier import classifier_of
    from phrasemine.read.documents import Schema
    from phrasemine.read.files import Reading

    mined = ["text"] if texts is not None else list(opt.listed(text))
    asked = Schema(mined, id, None, skip_errors=skip_errors)
    reading = Reading(read_as, header, encoding)
    return predict.predict(classifier_of(model), source_of(source, texts), asked, reading)
