use super::Table;

pub(super) const FEATURES: Table = Table(
    "
    -: client_config extended_locations location resource_group resources
    -: subscription subscriptions

    activedirectory: aadb2c active_directory
    aks: kubernetes
    analysisservices: analysis_services
    apimanagement: api_management
    appconfiguration: app_configuration
    appservice: app_service function_app linux_function_app linux_web_app service_plan
    appservice: source_control static_site static_web_app web_app windows_function_app
    appservice: windows_web_app
    arc: arc extended_custom_location extended_location
    authorization: role pim marketplace_role_assignment
    backup: backup data_protection recovery_services site_recovery
    chaosstudio: chaos_studio
    cognitive: cognitive ai_services
    communication: communication email_communication
    compute: availability_set capacity_reservation dedicated_host disk gallery_application image
    compute: images linux_virtual_machine managed_disk managed_disks marketplace_agreement
    compute: orchestrated_virtual_machine platform_image proximity_placement_group restore_point
    compute: shared_image snapshot ssh_public_key virtual_machine windows_virtual_machine
    confidentialledger: confidential_ledger
    containerapps: container_app
    containerinstances: container_group
    containerregistry: container_registry container_connected_registry
    costmanagement: billing consumption cost resource_group_cost subscription_cost
    customproviders: custom_provider
    databasemigration: database_migration
    datafactory: data_factory
    datashare: data_share
    devcenter: dev_center managed_devops_pool
    devtestlabs: dev_test
    digitaltwins: digital_twins
    dns: dns private_dns
    elasticcloud: elastic_cloud
    elasticsan: elastic_san
    fluidrelay: fluid_relay
    grafana: dashboard_grafana
    graphservices: graph_services
    identity: user_assigned_identity federated_identity_credential
    iot: iotcentral iothub
    keyvault: key_vault dedicated_hardware_security_module
    loadtesting: load_test
    logic: logic_app api_connection managed_api
    machinelearning: machine_learning ai_foundry
    maintenance: maintenance public_maintenance_configurations
    managedapplications: managed_application
    management: management resource_management resource_provider
    management: resource_deployment_script resource_group_template template_spec
    management: subscription_template tenant_template
    mongocluster: mongo_cluster
    monitor: monitor application_insights log_analytics
    network: network application_gateway application_load_balancer application_security_group
    network: bastion_host custom_ip_prefix express_route firewall ip_group ip_groups lb
    network: local_network_gateway nat_gateway point_to_site private_endpoint private_link
    network: public_ip public_ips route subnet traffic_manager virtual_hub virtual_network
    network: virtual_wan vpn web_application_firewall virtual_machine_packet_capture
    network: virtual_machine_scale_set_packet_capture
    newrelic: new_relic
    notificationhubs: notification_hub
    paloalto: palo_alto
    policy: policy management_group_policy resource_group_policy resource_policy
    policy: subscription_policy
    redhatopenshift: redhat_openshift
    redis: redis managed_redis
    securitycenter: security_center advanced_threat_protection iot_security
    servicefabric: service_fabric
    signalr: signalr web_pubsub
    springcloud: spring_cloud
    stackhci: stack_hci
    storage: storage hpc_cache managed_lustre
    streamanalytics: stream_analytics
    systemcenter: system_center
    trustedsigning: trusted_signing
    videoindexer: video_indexer
    virtualdesktop: virtual_desktop
    voiceservices: voice_services

    advisor attestation automanage automation batch blueprint bot cdn cosmosdb databox
    databricks datadog dynatrace eventgrid eventhub fabric frontdoor hdinsight healthbot healthcare
    kusto lighthouse maps mssql mysql netapp nginx oracle orbital portal postgresql
    powerbi purview qumulo relay search sentinel servicebus synapse vmware workloads
    ",
);
