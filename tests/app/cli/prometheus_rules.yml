# For `promtool test rules`. Of each pair, "bad" is just past a limit and "good" just within it.
rule_files: [../../../resources/prometheus/rules.yml]
evaluation_interval: 1s
tests:
  - interval: 1s
    input_series:
      - {series: 'feedgauge_run_measuring{candidate="bad",instance="1",workload="GDS reads"}', values: 1+0x10}
      - {series: 'feedgauge_run_measuring{candidate="good",instance="2",workload="GDS reads"}', values: 1+0x10}
      - {series: 'feedgauge_run_measuring{candidate="warming"}', values: 0+0x10}
      - {series: 'feedgauge_run_measuring{candidate="plain",instance="3",workload="reads"}', values: 1+0x10}
      - {series: 'feedgauge_latency_p99_seconds{candidate="bad",instance="1",workload="GDS reads",op="read"}', values: 0.0021+0x10}
      - {series: 'feedgauge_latency_p99_seconds{candidate="bad",instance="1",workload="GDS reads",op="write"}', values: 0.0051+0x10}
      - {series: 'feedgauge_latency_p99_seconds{candidate="good",instance="2",workload="GDS reads",op="read"}', values: 0.002+0x10}
      - {series: 'feedgauge_latency_p99_seconds{candidate="good",instance="2",workload="GDS reads",op="write"}', values: 0.005+0x10}
      - {series: 'feedgauge_latency_p99_seconds{candidate="warming",op="read"}', values: 1+0x10}
      - {series: 'feedgauge_oldest_operation_seconds{candidate="bad"}', values: 6+0x10}
      - {series: 'feedgauge_oldest_operation_seconds{candidate="good"}', values: 6+0x10}
      - {series: 'feedgauge_operations_per_second{candidate="bad",op="read"}', values: 0+0x10}
      - {series: 'feedgauge_operations_per_second{candidate="good",op="read"}', values: 1+0x10}
      - {series: 'feedgauge_errors_total{candidate="bad"}', values: 1+0x10}
      - {series: 'feedgauge_errors_total{candidate="good"}', values: 0+0x10}
      - {series: 'feedgauge_run_failed{candidate="bad"}', values: 1+0x10}
      - {series: 'feedgauge_run_failed{candidate="good"}', values: 0+0x10}
      - {series: 'feedgauge_signal_drive_temperature_celsius{candidate="bad"}', values: 66+0x10}
      - {series: 'feedgauge_signal_drive_temperature_celsius{candidate="good"}', values: 65+0x10}
      - {series: 'feedgauge_signal_drive_spare_ratio{candidate="bad"}', values: 0.14+0x10}
      - {series: 'feedgauge_signal_drive_spare_ratio{candidate="good"}', values: 0.15+0x10}
      - {series: 'feedgauge_signal_gds_supported{candidate="bad",instance="1",host="a"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_supported{candidate="plain",instance="3",host="a"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_read_bytes_per_second{candidate="bad",instance="1",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_write_bytes_per_second{candidate="bad",instance="1",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_bypass{instance="1",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_path_read_bytes_per_second{instance="1",host="b"}', values: 1e9+0x10}
      - {series: 'feedgauge_signal_path_write_bytes_per_second{instance="1",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_read_bytes_per_second{candidate="good",instance="2",host="b"}', values: 1e9+0x10}
      - {series: 'feedgauge_signal_gds_write_bytes_per_second{candidate="good",instance="2",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_gds_bypass{instance="2",host="b"}', values: 0+0x10}
      - {series: 'feedgauge_signal_path_read_bytes_per_second{instance="2",host="b"}', values: 1e9+0x10}
      - {series: 'feedgauge_signal_path_write_bytes_per_second{instance="2",host="b"}', values: 0+0x10}
    promql_expr_test:
      - expr: count by (alertname, candidate) (ALERTS{alertstate="firing"})
        eval_time: 8s
        exp_samples:
          - {labels: '{alertname="FeedgaugeReadLatencyHigh",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeWriteLatencyHigh",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeStorageFrozen",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeErrors",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeRunFailed",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeDriveHot",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeDriveSpareLow",candidate="bad"}', value: 1}
          - {labels: '{alertname="FeedgaugeGpuDirectFallback",candidate="bad"}', value: 2}
