"""Hand exercises from textbooks. The numbers are the books'; the words are ours.

To add one, add an entry here, and its right values to `tests/resources/data/test_exercises.py`.
"""

from typing import Any, NamedTuple

from centroidlab.algorithms.base.problems import N_


class Exercise(NamedTuple):
    title: str
    task: str
    source: str
    points: str
    """As File → Type points takes them, with a semicolon for each new line."""
    settings: dict[str, Any]

    @property
    def lines(self) -> str:
        return self.points.replace("; ", "\n")


_HAN = "Han, Kamber & Pei, Data Mining"
_ZAKI = "Zaki & Meira, Data Mining and Machine Learning"
_COMMON = N_("A common exam problem")
_EIGHT = "name x y; A1 2 10; A2 2 5; A3 8 4; A4 5 8; A5 7 5; A6 6 4; A7 1 2; A8 4 9"
_ELEVEN = "x; 1.0; 1.3; 2.2; 2.6; 2.8; 5.0; 7.3; 7.4; 7.5; 7.7; 7.9"
_TWO_BELLS = {"algorithm": "gaussian", "start_centres": [[6.63], [7.57]], "start_variances": [1, 1]}

EXERCISES: dict[str, Exercise] = {
    "exercise-nine-numbers": Exercise(
        N_("K-means: nine numbers"),
        N_("Start the two means at 3 and 4. Where do they end?"),
        _COMMON,
        "x; 2; 3; 4; 10; 11; 12; 20; 25; 30",
        {"start_centres": [[3], [4]]},
    ),
    "exercise-eight-points": Exercise(
        N_("K-means: eight points, by Manhattan distance"),
        N_("Start at A1, A4 and A7. Where are the centroids after one update, and after two?"),
        _HAN,
        _EIGHT,
        {"distance": "manhattan", "start_rows": "A1, A4, A7"},
    ),
    "exercise-ten-points": Exercise(
        N_("K-medoids: ten points"),
        N_("Start at P2 and P8, with Manhattan distance. Which swaps lower the total?"),
        _COMMON,
        "name x y; P1 2 6; P2 3 4; P3 3 8; P4 4 7; P5 6 2; P6 6 4; P7 7 3; P8 7 4; P9 8 5; P10 7 6",
        {"algorithm": "kmedoids", "distance": "manhattan", "start_rows": "P2, P8"},
    ),
    "exercise-six-points": Exercise(
        N_("Fuzzy c-means: six points"),
        N_("Start at a and b. Find each point's memberships, and then the new centroids."),
        _HAN,
        "name x y; a 3 3; b 4 10; c 9 6; d 14 8; e 18 11; f 21 7",
        {"algorithm": "fuzzy", "start_rows": "a, b"},
    ),
    "exercise-four-distances": Exercise(
        N_("Hierarchical: four rows of distances"),
        N_("Draw the dendrogram by complete linkage, and then by single linkage."),
        "James, Witten, Hastie & Tibshirani, An Introduction to Statistical Learning",
        "A 0; B 0.3 0; C 0.4 0.5 0; D 0.7 0.8 0.45 0",
        {"linkage": "complete", "k": 1},
    ),
    "exercise-six-distances": Exercise(
        N_("Hierarchical: six rows of distances"),
        N_(
            "Find the heights by single linkage, then by complete and by average. Where is there "
            "a tie?"
        ),
        "Tan, Steinbach & Kumar, Introduction to Data Mining",
        "p1 0; p2 .24 0; p3 .22 .15 0; p4 .37 .20 .15 0; p5 .34 .14 .28 .29 0; "
        "p6 .23 .25 .11 .22 .39 0",
        {"linkage": "single", "k": 1},
    ),
    "exercise-five-numbers": Exercise(
        N_("Hierarchical: five numbers, by Ward's linkage"),
        N_(
            "Find the four heights. Some books plot the rise in squared error, which is half a "
            "height's square."
        ),
        _COMMON,
        "name x; A 2; B 11; C 5; D 1; E 7",
        {"algorithm": "hierarchical", "k": 1},
    ),
    "exercise-two-coins": Exercise(
        N_("EM: two coins"),
        N_(
            "Five times, one of two coins was picked at random and tossed ten times. From guesses "
            "of 0.6 and 0.5, find each coin's chance of heads."
        ),
        "Do & Batzoglou, What is the expectation maximization algorithm?",
        "heads; 5; 9; 8; 4; 7",
        {
            "algorithm": "binomial",
            "trials": 10,
            "start_centres": [[0.6], [0.5]],
            "fixed": "weights",
        },
    ),
    "exercise-three-coins": Exercise(
        N_("EM: three coins"),
        N_(
            "A hidden coin picks which of two others is tossed. From weights of 0.4 and 0.6, and "
            "chances of 0.6 and 0.7, take one iteration. Why does a second change nothing?"
        ),
        "Li Hang, Statistical Learning Methods",
        "heads; 1; 1; 0; 1; 0; 0; 1; 0; 1; 1",
        {"algorithm": "bernoulli", "start_centres": [[0.6], [0.7]], "start_weights": [0.4, 0.6]},
    ),
    "exercise-seven-numbers": Exercise(
        N_("EM: seven numbers, three Gaussians"),
        N_(
            "Start with means of −4, 0 and 8, and variances of 1, 0.2 and 3. Take one iteration. "
            "How far does the log-likelihood rise?"
        ),
        "Deisenroth, Faisal & Ong, Mathematics for Machine Learning",
        "x; -3; -2.5; -1; 0; 2; 4; 5",
        {
            "algorithm": "gaussian",
            "start_centres": [[-4], [0], [8]],
            "start_variances": [1, 0.2, 3],
        },
    ),
    "exercise-eleven-numbers": Exercise(
        N_("EM: eleven numbers, two Gaussians"),
        N_("Both means start on the right. Where are they after one iteration, and after five?"),
        _ZAKI,
        _ELEVEN,
        _TWO_BELLS,
    ),
    "exercise-means-only": Exercise(
        N_("EM: the same eleven, fitting only the means"),
        N_("Hold the weights and the variances. Where are the means after five iterations?"),
        _ZAKI,
        _ELEVEN,
        _TWO_BELLS | {"fixed": "weights, variances"},
    ),
    "exercise-dbscan": Exercise(
        N_("DBSCAN: eight points"),
        N_("With eps 2 and two points for a core, which are noise? What changes at √10, or 3.17?"),
        _HAN,
        _EIGHT,
        {"algorithm": "dbscan", "eps": 2, "min_points": 2},
    ),
}
