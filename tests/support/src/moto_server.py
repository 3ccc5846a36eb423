"""moto's server. Its IAM checks take every DynamoDB and Secrets Manager call to be about `*`, so
this tells them the ARN."""

from moto.dynamodb.responses import DynamoHandler
from moto.secretsmanager.responses import SecretsManagerResponse
from moto.server import main


def table_arn(call: DynamoHandler) -> str:
    table, index = call.body.get("TableName"), call.body.get("IndexName")
    arn = f"arn:aws:dynamodb:{call.region}:{call.current_account}:table/{table}"
    return f"{arn}/index/{index}" if index else arn


def secret_arn(call: SecretsManagerResponse) -> str:
    return call._get_param("SecretId") or "*"


DynamoHandler._determine_resource = table_arn
SecretsManagerResponse._determine_resource = secret_arn
main()
