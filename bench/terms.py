"""SysIdentPy's FROLS on the log that terms.c leaves.

It gets the 80% of the rows that libuni trains on, and is told the true number of terms, which is
its fastest setting. libuni also has to find that number.
"""

import harness

WORKLOADS = [(1000, 2, 2), (2500, 5, 3), (10000, 8, 3)]
TRUE_TERMS = 5
WHO = "SysIdentPy FROLS"


def row(rows: int, lags: int, degree: int) -> str:
    return f"NARX terms from {rows} rows, {lags} lags, degree {degree}"


def measure(rows: int, lags: int, degree: int) -> float:
    import numpy as np
    from sysidentpy.basis_function import Polynomial
    from sysidentpy.model_structure_selection import FROLS
    from sysidentpy.parameter_estimation import LeastSquares

    log = np.loadtxt("log.csv", delimiter=",")[: rows * 8 // 10]
    y, u = log[:, :1].copy(), log[:, 1:].copy()

    def select() -> None:
        FROLS(
            ylag=lags,
            xlag=lags,
            order_selection=False,
            n_terms=TRUE_TERMS,
            estimator=LeastSquares(),
            basis_function=Polynomial(degree=degree),
        ).fit(X=u, y=y)

    return harness.seconds(select)


harness.use_cores(1)
if harness.available("sysidentpy", WHO, *(row(*sizes) for sizes in WORKLOADS)):
    for sizes in WORKLOADS:
        harness.report(row(*sizes), WHO, measure(*sizes), note="given the number of terms")
