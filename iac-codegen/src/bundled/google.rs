use super::Table;

pub(super) const FEATURES: Table = Table(
    "
    -: client_config client_openid netblock_ip organization organizations project projects
    -: folder folders active_folder

    accessapproval: access_approval folder_access_approval organization_access_approval
    accessapproval: project_access_approval
    accesscontextmanager: access_context
    activedirectory: active_directory
    appengine: app_engine
    artifactregistry: artifact_registry container_analysis container_registry
    assuredworkloads: assured_workloads
    backupdr: backup_dr
    binaryauthorization: binary_authorization
    blockchain: blockchain_node
    certificatemanager: certificate_manager public_ca
    cloudasset: cloud_asset
    cloudbuild: cloudbuild cloudbuildv2
    cloudfunctions: cloudfunctions cloudfunctions2
    cloudidentity: cloud_identity
    cloudids: cloud_ids
    cloudquotas: cloud_quotas
    cloudrun: cloud_run
    cloudscheduler: cloud_scheduler
    cloudtasks: cloud_tasks
    compute: compute project_usage_export
    contactcenter: contact_center
    databasemigration: database_migration
    datacatalog: data_catalog
    datafusion: data_fusion
    datalineage: data_lineage
    dataflow: dataflow data_pipeline
    deploymentmanager: deployment_manager
    developerconnect: developer_connect
    discoveryengine: discovery_engine
    dlp: data_loss_prevention
    documentai: document_ai
    essentialcontacts: essential_contacts
    firebase: firebase firebaserules
    gke: container gke gkeonprem
    iam: iam folder_iam organization_iam project_iam project_default_service_accounts
    iam: service_account service_accounts privileged_access workload_identity
    identityplatform: identity_platform
    integrations: integration_connectors integrations
    managedkafka: managed_kafka
    migrationcenter: migration_center
    mlengine: ml_engine
    modelarmor: model_armor
    networkconnectivity: network_connectivity
    networkmanagement: network_management
    networksecurity: network_security
    networkservices: network_services
    oracledatabase: oracle_database
    orgpolicy: org_policy folder_organization_policy organization_policy
    orgpolicy: project_organization_policy
    osconfig: os_config
    oslogin: os_login
    parametermanager: parameter_manager
    resourcemanager: resource_manager tags
    secretmanager: secret_manager
    securesourcemanager: secure_source
    securitycenter: scc securityposture cloud_security
    servicedirectory: service_directory
    servicenetworking: service_networking
    siteverification: site_verification
    vectorsearch: vector_search
    vertexai: vertex_ai
    vpcaccess: vpc_access

    alloydb apigee apihub apikeys apphub beyondcorp biglake bigquery bigtable billing ces chronicle
    clouddeploy clouddomains colab composer dataform dataplex dataproc datastream dialogflow dns
    edgecontainer edgenetwork endpoints eventarc filestore firestore gemini healthcare
    hypercomputecluster iap kms logging looker lustre memcache memorystore monitoring netapp
    notebooks observability parallelstore privateca pubsub recaptcha redis sourcerepo spanner sql
    storage transcoder vmwareengine workbench workflows workstations
    ",
);
