# The part of Alertmanager's API that the tests use.
swagger: "2.0"
basePath: /api/v2
paths:
  /alerts:
    get:
      operationId: list_alerts
      summary: List the alerts that are firing.
      parameters:
        - {name: filter, in: query, type: array, items: {type: string}, collectionFormat: multi}
        - {name: silenced, in: query, type: boolean}
    post:
      operationId: raise_alerts
      summary: Raise new alerts.
      parameters:
        - {name: alerts, in: body, required: true, schema: {type: array, items: {type: object}}}
  /silences:
    get:
      operationId: list_silences
      summary: List the silences.
    post:
      operationId: create_silence
      summary: Create a silence.
      parameters:
        - {name: silence, in: body, required: true, schema: {$ref: "#/definitions/Silence"}}
definitions:
  Silence:
    type: object
    required: [matchers, startsAt, endsAt, createdBy, comment]
    properties:
      matchers: {type: array, items: {type: object}}
      startsAt: {type: string}
      endsAt: {type: string}
      createdBy: {type: string}
      comment: {type: string}
