import pandas as pd

import libuni

log = pd.read_csv("docs/examples/logs/heater.csv")
log.index = pd.date_range("2024-03-01 08:00", periods=len(log), freq="10s")

model = libuni.fit(log[:480], inputs=["power"], outputs=["vessel"], effort=0.1)
print(model.validate(log[480:]))

forecast = model.forecast(log[:480], inputs=log[480:])
print(forecast.tail(3))
model.plot(log[:480], inputs=log[480:]).savefig("forecast.png")
