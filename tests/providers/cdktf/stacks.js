// The programs of examples/providers, written with CDKTF's own bindings. Prints each stack's JSON.
const { App, TerraformOutput, TerraformStack, TerraformVariable } = require("cdktf");
const { AwsProvider } = require("@cdktf/provider-aws/lib/provider");
const { CloudformationStackSet } = require("@cdktf/provider-aws/lib/cloudformation-stack-set");
const { AzurermProvider } = require("@cdktf/provider-azurerm/lib/provider");
const { HdinsightSparkCluster } = require("@cdktf/provider-azurerm/lib/hdinsight-spark-cluster");
const { ResourceGroup } = require("@cdktf/provider-azurerm/lib/resource-group");
const { NomadProvider } = require("@cdktf/provider-nomad/lib/provider");
const { Volume } = require("@cdktf/provider-nomad/lib/volume");

function outputs(stack, values) {
  for (const [id, value] of Object.entries(values)) new TerraformOutput(stack, id, { value });
}

function storage(stack) {
  new NomadProvider(stack, "nomad", { address: "http://127.0.0.1:4646" });
  const token = new TerraformVariable(stack, "token", { type: "string" });
  const mysql = new Volume(stack, "mysql", {
    type: "csi",
    pluginId: "aws-ebs0",
    volumeId: "mysql",
    name: "mysql",
    externalId: "vol-0123456789abcdef0",
    deregisterOnDestroy: false,
    parameters: { encryptedAtRest: "true" },
    secrets: { token: token.stringValue },
    capability: [
      { accessMode: "single-node-writer", attachmentMode: "file-system" },
      { accessMode: "single-node-reader-only", attachmentMode: "block-device" },
    ],
    mountOptions: { fsType: "ext4", mountFlags: ["noatime"] },
    topologyRequest: {
      required: {
        topology: [{ segments: { rack: "R1", zone: "us-east-1a" } }, { segments: { rack: "R2" } }],
      },
    },
  });
  outputs(stack, {
    access_mode: mysql.capability.get(0).accessMode,
    fs_type: mysql.mountOptions.fsType,
    segments: mysql.topologies.get(0).segments,
  });
}

function organization(stack) {
  new AwsProvider(stack, "aws", { region: "us-east-1" });
  const baseline = new CloudformationStackSet(stack, "baseline", {
    name: "baseline",
    permissionModel: "SERVICE_MANAGED",
    capabilities: ["CAPABILITY_NAMED_IAM"],
    // CDKTF leaves the escaping to its user.
    templateBody: [
      "Parameters:",
      "  TopicPrefix: { Type: String }",
      "Resources:",
      "  Alerts:",
      "    Type: AWS::SNS::Topic",
      "    Properties:",
      "      TopicName: !Sub $${TopicPrefix}-$${AWS::AccountId}\n",
    ].join("\n"),
    parameters: { TopicPrefix: "alerts" },
    tags: { BusinessOwner: "platform" },
    autoDeployment: { enabled: true, retainStacksOnAccountRemoval: false },
    managedExecution: { active: true },
    operationPreferences: {
      failureToleranceCount: 0,
      maxConcurrentPercentage: 25,
      regionConcurrencyType: "SEQUENTIAL",
      regionOrder: ["us-east-1", "eu-west-1"],
    },
    timeouts: { update: "45m" },
  });
  baseline.importFrom("baseline");
  outputs(stack, { id: baseline.stackSetId, automatic: baseline.autoDeployment.enabled });
}

function analytics(stack) {
  new AzurermProvider(stack, "azurerm", { features: [{}] });
  const password = new TerraformVariable(stack, "secret", { type: "string" }).stringValue;
  const group = new ResourceGroup(stack, "analytics", { name: "analytics", location: "westeurope" });

  const shared = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/shared/providers";
  const identity = `${shared}/Microsoft.ManagedIdentity/userAssignedIdentities/spark`;
  const logs = { logAnalyticsWorkspaceId: "11111111-1111-1111-1111-111111111111", primaryKey: password };
  const scriptActions = [{ name: "setup", uri: "https://example.com/setup.sh", parameters: "--quiet" }];
  const node = (vmSize) => ({ vmSize, username: "spark", password, scriptActions });
  const database = (databaseName) => ({
    server: "metastore.database.windows.net",
    databaseName,
    username: "spark",
    password,
  });
  const cluster = (name, autoscale) =>
    new HdinsightSparkCluster(stack, name, {
      name,
      resourceGroupName: group.name,
      location: group.location,
      clusterVersion: "5.1",
      tier: "Premium",
      componentVersion: { spark: "3.3" },
      gateway: { username: "gateway", password },
      storageAccount: [
        {
          storageContainerId: "https://analytics.blob.core.windows.net/spark",
          storageAccountKey: password,
          isDefault: true,
        },
      ],
      roles: {
        headNode: node("Standard_D12_V2"),
        workerNode: { ...node("Standard_D13_V2"), targetInstanceCount: 3, autoscale },
        zookeeperNode: node("Standard_A2_V2"),
      },
      metastores: { ambari: database("ambari"), hive: database("hive"), oozie: database("oozie") },
      monitor: logs,
      extension: logs,
      timeouts: { create: "90m" },
    });

  const adhoc = cluster("adhoc", { capacity: { minInstanceCount: 1, maxInstanceCount: 8 } });
  const reports = cluster("reports", {
    recurrence: {
      timezone: "UTC",
      schedule: [
        { days: ["Monday"], time: "08:00", targetInstanceCount: 6 },
        { days: ["Friday"], time: "18:00", targetInstanceCount: 1 },
      ],
    },
  });
  reports.putComputeIsolation({ computeIsolationEnabled: true });
  reports.putDiskEncryption([{ encryptionAtHostEnabled: true }]);
  reports.putNetwork({ connectionDirection: "Outbound", privateLinkEnabled: true });
  reports.putPrivateLinkConfiguration({
    name: "gateway",
    groupId: "gateway",
    ipConfiguration: { name: "primary", primary: true },
  });
  reports.putSecurityProfile({
    aaddsResourceId: `${shared}/Microsoft.AAD/domainServices/corp`,
    domainName: "corp.example.com",
    domainUsername: "spark@corp.example.com",
    domainUserPassword: password,
    ldapsUrls: ["ldaps://corp.example.com:636"],
    msiResourceId: identity,
  });
  reports.putStorageAccountGen2({
    storageResourceId: `${shared}/Microsoft.Storage/storageAccounts/lake`,
    filesystemId: "https://lake.dfs.core.windows.net/reports",
    managedIdentityResourceId: identity,
    isDefault: false,
  });
  outputs(stack, {
    scales_up_at: reports.roles.workerNode.autoscale.recurrence.schedule.get(0).time,
    endpoint: adhoc.httpsEndpoint,
  });
}

const app = new App();
const documents = {};
for (const build of [storage, organization, analytics]) {
  const stack = new TerraformStack(app, build.name);
  build(stack);
  stack.prepareStack();
  documents[build.name] = stack.toTerraform();
}
console.log(JSON.stringify(documents));
